{{- $tls := not (empty .Values.tls.secretName) }}
{{- range $service, $_ := .Values.services }}
---
# For the gateway.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "tapete.name" $ }}-{{ $service }}
  labels: {{- include "tapete.labels" $ | nindent 4 }}
spec:
  selector: {{- include "tapete.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $service }}
  ports:
    - {name: grpc, port: 7400, appProtocol: {{ ternary $.Values.tls.grpcAppProtocol "" $tls | default "kubernetes.io/h2c" | quote }}}
    - {name: web, port: 7500, appProtocol: {{ ternary "https" "http" $tls }}}
---
# For the other services, which spread their calls over every address, and for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "tapete.name" $ }}-{{ $service }}-replicas
  labels: {{- include "tapete.labels" $ | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "tapete.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $service }}
  ports:
    - {name: grpc, port: 7400}
    - {name: metrics, port: 7600}
{{- end }}
