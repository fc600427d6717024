apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  version: {{ .Values.version | quote }}
  release: {{ .Release.Name }} {{ .Release.Namespace }} {{ .Release.Service }}
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  oldBudgets: {{ .Capabilities.APIVersions.Has "policy/v1beta1" | quote }}
  lookup: {{ (lookup "v1" "Namespace" "" "kube-system").status.phase }}
  {{- if eq .Values.version "1" }}
  dropped: by the first upgrade
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-ledger
  annotations: {helm.sh/resource-policy: keep}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}-login}
data:
  password: {{ randAlphaNum 24 | b64enc }}
  ca.crt: {{ (genCA "shop" 365).Cert | b64enc }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers: [{name: main, image: "example.invalid/shop:{{ .Values.version }}"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Release.Name }}-reader}
rules: [{apiGroups: [shop.example.com], resources: [tills], verbs: [get]}]
{{- if .Capabilities.APIVersions.Has "shop.example.com/v1/Till" }}
---
apiVersion: shop.example.com/v1
kind: Till
metadata: {name: front}
spec: {version: {{ .Values.version | quote }}}
{{- end }}
