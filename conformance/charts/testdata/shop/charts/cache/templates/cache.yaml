apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}-cache}
spec:
  ports: [{port: 6379}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: warm
  annotations: {helm.sh/hook: post-upgrade, helm.sh/hook-weight: "9", helm.sh/hook-delete-policy: hook-succeeded}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: example.invalid/cache}]
