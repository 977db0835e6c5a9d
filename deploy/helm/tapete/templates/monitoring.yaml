{{- if .Values.monitoring.enabled }}
{{- $labels := merge (include "tapete.labels" . | fromYaml) .Values.monitoring.labels | toJson }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "tapete.name" . }}
  labels: {{ $labels }}
spec:
  selector:
    matchLabels: {{- include "tapete.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: 15s
      honorLabels: true # or the operator's own `service` label would push ours aside
      relabelings:
        - {action: replace, targetLabel: job, replacement: tapete}
        - action: replace
          targetLabel: component
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "tapete.name" . }}
  labels: {{ $labels }}
spec: {{- .Files.Get "monitoring/alerts.yml" | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "tapete.name" . }}-dashboard
  labels: {{- include "tapete.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  tapete.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
