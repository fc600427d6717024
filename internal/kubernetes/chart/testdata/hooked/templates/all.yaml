apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {greeting: {{ .Values.greeting | quote }}}
{{- $hooks := list
  (list "a-heavy" "pre-install, pre-upgrade" "5" "before-hook-creation")
  (list "z-light" "pre-install" "-1" "hook-succeeded,hook-failed")
  (list "after" "post-install,post-upgrade" "0" "before-hook-creation,hook-succeeded")
  (list "drain" "pre-delete" "0" "hook-succeeded")
  (list "sweep" "post-delete" "0" "hook-succeeded")
  (list "probe" "test" "0" "hook-succeeded") }}
{{- range $hooks }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ index . 0 }}
  annotations:
    helm.sh/hook: {{ index . 1 | quote }}
    helm.sh/hook-weight: {{ index . 2 | quote }}
    helm.sh/hook-delete-policy: {{ index . 3 | quote }}
spec:
  {{- if $.Values.expire }}
  ttlSecondsAfterFinished: 3600
  {{- end }}
  managedBy: example.com/test
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: none}]
{{- end }}
