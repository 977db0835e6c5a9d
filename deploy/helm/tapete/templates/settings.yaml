apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "tapete.name" . }}
  labels: {{- include "tapete.labels" . | nindent 4 }}
data:
  tapete.toml: {{ toJson .Values.settings }}
