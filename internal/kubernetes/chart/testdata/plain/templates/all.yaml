apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  greeting: {{ .Values.greeting | quote }}
  count: {{ .Values.count | toJson | quote }}
  dropped: {{ .Values.dropped | default "gone" | quote }}
  revision: "{{ .Release.Revision }} {{ .Release.IsUpgrade }}"
  {{- with .Values.borrow }}
  borrowed: {{ required "no such ConfigMap" (lookup "v1" "ConfigMap" $.Release.Namespace .).data.word }}
  {{- end }}
  {{- if .Capabilities.APIVersions.Has "gadgets.example.com/v1" | and .Values.gadgets }}
  gadgets: served
  {{- end }}
  {{- with .Values.token }}
  {{- if not (hasPrefix "correct-" .) }}{{ fail "not a token" }}{{ end }}
  url: "https://app:{{ . }}@example.com"
  hash: {{ sha256sum . | quote }}
  {{- end }}
{{- if .Values.keep }}
---
apiVersion: charts.example.com/v1
kind: Widget
metadata:
  name: kept
  annotations: {helm.sh/resource-policy: keep}
{{- end }}
{{- if .Values.random }}
{{- $password := .Values.password | default (randAlphaNum 20) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: login
  annotations: {rendered: {{ now | unixEpoch | quote }}}
data:
  password: {{ b64enc $password }}
  {{- if ne .Values.greeting "hello" }}
  again: {{ printf "user:%s" $password | b64enc }}
  copy: {{ b64enc $password }}
  {{- end }}
{{- end }}
