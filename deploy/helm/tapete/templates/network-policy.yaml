{{- if .Values.networkPolicy.enabled }}
# Only what comes in is limited: the chart cannot know where PostgreSQL, NATS and your sign-in service are.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "tapete.name" . }}
  labels: {{- include "tapete.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "tapete.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "tapete.selector" . | nindent 14 }}
      ports: [{port: 7400}, {port: 7500}] # table replicas link to each other's web port
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.networkPolicy.gatewayNamespace }}}
      ports: [{port: 7400}, {port: 7500}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.networkPolicy.monitoringNamespace }}}
      ports: [{port: 7600}]
{{- end }}
