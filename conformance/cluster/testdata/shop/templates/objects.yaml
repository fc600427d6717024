apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  color: {{ .Values.color }}
  extra: {{ toJson .Values.extra | quote }}
  raw: {{ toJson .Values.raw | quote }}
  size: {{ .Values.size | default 0 | quote }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  password: {{ .Values.password | toString | b64enc }}
  drawn: {{ randAlphaNum 12 | b64enc }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: 0
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec:
      containers:
        - name: main
          image: shop:1
          env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: COLOR, value: {{ .Values.color }}}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-hook
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
data:
  revision: {{ .Release.Revision | quote }}
