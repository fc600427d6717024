apiVersion: v1
kind: ConfigMap
metadata:
  name: plan
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
data:
  version: {{ .Values.version | quote }}
  upgrade: {{ .Release.IsUpgrade | quote }}
---
apiVersion: v1
kind: Pod
metadata:
  name: probe
  annotations: {helm.sh/hook: post-install, helm.sh/hook-delete-policy: hook-failed}
spec: {{- include "shop.pod" . | nindent 2 }}
{{- include "shop.job" (list "migrate" "pre-install,pre-upgrade" 10 "before-hook-creation,hook-succeeded") }}
{{- include "shop.job" (list "prepare" "pre-install" -5 "hook-succeeded") }}
{{- include "shop.job" (list (print "backup-" .Release.Revision) "pre-upgrade" -1 "hook-failed") }}
{{- include "shop.job" (list "announce" "post-install,post-upgrade" 0 "") }}
{{- include "shop.job" (list "drain" "pre-delete" 0 "hook-succeeded") }}
{{- include "shop.job" (list "sweep" "post-delete" 0 "") }}
{{- include "shop.job" (list "never" "test,pre-rollback,post-rollback" 0 "") }}
