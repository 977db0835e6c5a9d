{{- $name := printf "%s-migrate" (include "tapete.name" .) }}
# The job runs before anything else changes, on its own copy of the new settings. So a misspelt key stops the upgrade.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "tapete.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
data:
  tapete.toml: {{ toJson .Values.settings }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  labels: {{- include "tapete.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "tapete.labels" . | nindent 8 }}
        app.kubernetes.io/component: migrate
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "tapete.pod" (dict "root" . "settings" $name) | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          args: [admin, migrate]
          {{- include "tapete.container" (dict "root" .) | nindent 10 }}
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
