{{- range $service, $chosen := .Values.services }}
{{- $name := printf "%s-%s" (include "tapete.name" $) $service }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "tapete.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "tapete.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
{{- if $chosen.autoscaling.enabled }}
{{- if or (lt (int $chosen.replicas) 1) (gt (int $chosen.replicas) (int $chosen.autoscaling.maxReplicas)) }}
{{- fail (printf "With autoscaling, services.%s.replicas must be from 1 to its maxReplicas." $service) }}
{{- end }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}
  labels: {{- include "tapete.labels" $ | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ $chosen.replicas }}
  maxReplicas: {{ $chosen.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $chosen.autoscaling.cpuPercent }}}
  behavior:
    scaleDown: # each step makes players reconnect
      stabilizationWindowSeconds: 600
      policies: [{type: Pods, value: 1, periodSeconds: 120}]
{{- end }}
{{- end }}
