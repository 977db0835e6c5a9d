image:
  # Build the Dockerfile, and push it to a registry of your own.
  repository: tapete
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Your Secret, with the keys `database-url`, `nats-url` and `keys.json`. Migrations and the admin pod use it, and so
# does each service that has no `secretName` of its own.
secretName: tapete

# The text of a settings file: --set-file settings=tapete.toml. A change restarts the replicas one by one.
settings: ""

# A Secret whose keys are variables, for the settings that are secret, such as TAPETE_WEBHOOKS__SHOP__SECRET.
settingsSecretName: ""

# How many proxies stand between players and the services. The gateway is one.
trustedProxies: 1

tls:
  # A Secret with `tls.crt` and `tls.key`, and `ca.crt` unless you give `authority`. With it, the services speak only
  # TLS, to each other too.
  secretName: ""
  # A name that the certificate has. Replicas are called by address, so they all answer to this one.
  serverName: tapete
  # Of the gRPC port, under TLS. With `https`, Envoy Gateway would speak HTTP/1.1 to it. Traefik needs `https`.
  grpcAppProtocol: kubernetes.io/h2c

# A ConfigMap or a Secret whose `ca.crt` has your private authority's certificates. They are trusted, beside the public
# ones, for NATS, sign-in providers, webhooks and witnesses. For PostgreSQL and the other services they alone are.
authority:
  configMapName: ""
  secretName: ""

# A replica is one process, and uses about one core at most. With autoscaling, `replicas` is the fewest.
# `secretName` is the service's own Secret, with the same three keys: see docs/security.md. `extraEnv` is for it alone.
services:
  lobby:
    secretName: ""
    extraEnv: []
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 4, cpuPercent: 70}
    resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 1Gi}}
  table:
    secretName: ""
    extraEnv: []
    replicas: 2
    autoscaling: {enabled: true, maxReplicas: 8, cpuPercent: 60}
    resources: {requests: {cpu: "1", memory: 512Mi}, limits: {memory: 2Gi}}
  wallet:
    secretName: ""
    extraEnv: []
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 4, cpuPercent: 70}
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
  jackpot:
    secretName: ""
    extraEnv: []
    replicas: 2
    autoscaling: {enabled: false, maxReplicas: 4, cpuPercent: 70}
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}

# A pod with the operator's Secret, in which to run `tapete admin`.
admin:
  replicas: 0

# Seconds for which a replica that is told to stop goes on serving, while the gateway learns of it.
drainSeconds: 5

# For every pod, as a pod's own `env`, `volumes` and `volumeMounts` are written.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

nodeSelector: {}
tolerations: []
podAnnotations: {}

networkPolicy:
  enabled: true
  # The namespaces of the gateway's pods and of Prometheus. Nothing else outside this release may connect.
  gatewayNamespace: gateway
  monitoringNamespace: monitoring

# An HTTPRoute of the Gateway API, for gRPC, WebSockets and browsers' other calls alike.
route:
  enabled: false
  # For example: [{name: public, namespace: gateway}]
  parentRefs: []
  hostnames: []

# A ServiceMonitor and a PrometheusRule for the Prometheus Operator, and the dashboard for Grafana's sidecar.
monitoring:
  enabled: false
  # The labels by which your Prometheus selects them.
  labels: {}
