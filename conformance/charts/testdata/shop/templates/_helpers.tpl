{{- define "shop.pod" -}}
restartPolicy: Never
automountServiceAccountToken: false
containers:
  - name: main
    image: example.invalid/hook
    envFrom: [{configMapRef: {name: settings, optional: true}}, {configMapRef: {name: plan, optional: true}}]
{{- end }}

{{- /* It takes a list of the name, the events, the weight and the delete policy. */}}
{{- define "shop.job" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ index . 0 }}
  annotations:
    helm.sh/hook: {{ index . 1 }}
    helm.sh/hook-weight: {{ index . 2 | quote }}
    {{- with index . 3 }}
    helm.sh/hook-delete-policy: {{ . }}
    {{- end }}
spec:
  template:
    spec: {{- include "shop.pod" . | nindent 6 }}
{{- end }}
