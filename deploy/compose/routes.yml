# The gateway's routes, as a Go template. A call goes to the service that its path or its `tapete-service` header
# names, the public log to the table service, and any other to the lobby.
# gRPC goes to that service's gRPC port, and the rest, WebSockets too, to its web port.
{{ $grpc := "HeaderRegexp(`Content-Type`, `^application/grpc([+;].*)?$`)" }}
http:
  routers:
{{ range $service := list "table" "wallet" "jackpot" }}
{{ $log := ternary " || PathPrefix(`/tapete.v1.PublicLogService/`) || PathPrefix(`/log/`)" "" (eq $service "table") }}
{{ $named := printf "(PathPrefix(`/tapete.v1.%sService/`) || Header(`tapete-service`, `%s`)%s)" (title $service) $service $log }}
    {{ $service }}:
      rule: '{{ $named }} && {{ $grpc }}'
      priority: 5
      entryPoints: [players]
      service: {{ $service }}@http
    {{ $service }}-web:
      rule: '{{ $named }}'
      priority: 4
      entryPoints: [players]
      service: {{ $service }}-web@http
{{ end }}
    lobby:
      rule: '{{ $grpc }}'
      priority: 3
      entryPoints: [players]
      service: lobby@http
    lobby-web:
      rule: 'PathPrefix(`/`)'
      priority: 2
      entryPoints: [players]
      service: lobby-web@http
    # Until the replicas are first listed. Clients retry its 503, and would give up on a 404.
    nobody:
      rule: 'PathPrefix(`/`)'
      priority: 1
      entryPoints: [players]
      service: nobody
  services:
    nobody:
      loadBalancer:
        passHostHeader: true
