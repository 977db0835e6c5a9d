{{- if .Values.route.enabled }}
{{- $grpc := list "application/grpc" "application/grpc+proto" }}
# One HTTPRoute, because a gateway may refuse a GRPCRoute and an HTTPRoute on one host name. The longest path wins,
# and then the most headers. So the lobby gets all that no other service's path or `tapete-service` header claims.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ include "tapete.name" . }}
  labels: {{- include "tapete.labels" . | nindent 4 }}
spec:
  parentRefs: {{ toJson .Values.route.parentRefs }}
  hostnames: {{ toJson .Values.route.hostnames }}
  rules:
    {{- range $service := list "table" "wallet" "jackpot" "lobby" }}
    {{- $backend := printf "%s-%s" (include "tapete.name" $) $service }}
    {{- $path := ternary "/" (printf "/tapete.v1.%sService" (title $service)) (eq $service "lobby") }}
    - backendRefs: [{name: {{ $backend }}, port: 7400}]
      timeouts: {request: 0s} # a stream lasts as long as its match
      matches:
        {{- range $grpc }}
        - path: {type: PathPrefix, value: {{ $path }}}
          headers: [{name: content-type, value: {{ . }}}]
        - headers: [{name: content-type, value: {{ . }}}, {name: tapete-service, value: {{ $service }}}]
        {{- if eq $service "table" }}
        - path: {type: PathPrefix, value: /tapete.v1.PublicLogService}
          headers: [{name: content-type, value: {{ . }}}]
        {{- end }}
        {{- end }}
    - backendRefs: [{name: {{ $backend }}, port: 7500}]
      timeouts: {request: 0s}
      matches:
        - path: {type: PathPrefix, value: {{ $path }}}
        - headers: [{name: tapete-service, value: {{ $service }}}]
        {{- if eq $service "table" }}
        - path: {type: PathPrefix, value: /tapete.v1.PublicLogService}
        - path: {type: PathPrefix, value: /log}
        {{- end }}
    {{- end }}
{{- end }}
