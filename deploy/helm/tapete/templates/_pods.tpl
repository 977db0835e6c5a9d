{{/* Short enough for the longest suffix, `-jackpot-replicas`. */}}
{{- define "tapete.name" -}}
{{ ternary .Release.Name (printf "%s-tapete" .Release.Name) (contains "tapete" .Release.Name) | trunc 46 | trimSuffix "-" }}
{{- end }}

{{- define "tapete.selector" -}}
app.kubernetes.io/name: tapete
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "tapete.labels" -}}
{{ include "tapete.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* This and the next two take `root`, the chart's root, and `own`, a service's values if the pod is a service's. */}}
{{- define "tapete.secret" -}}
{{ dig "own" "secretName" "" . | default .root.Values.secretName | quote }}
{{- end }}

{{/* What every pod has. It also takes `settings`, the name of their ConfigMap. */}}
{{- define "tapete.pod" -}}
# Service links would add variables such as TAPETE_LOBBY_PORT, which are refused as misspelt settings.
enableServiceLinks: false
automountServiceAccountToken: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson .root.Values.image.pullSecrets }}
nodeSelector: {{ toJson .root.Values.nodeSelector }}
tolerations: {{ toJson .root.Values.tolerations }}
volumes:
  - name: settings
    configMap: {name: {{ .settings }}}
  - name: keys
    secret:
      secretName: {{ include "tapete.secret" . }}
      defaultMode: 288 # 0440
      items: [{key: keys.json, path: keys.json}]
  {{- with .root.Values.tls.secretName }}
  - name: tls
    secret: {secretName: {{ quote . }}, defaultMode: 288}
  {{- end }}
  {{- with .root.Values.authority }}
  {{- if and .configMapName .secretName }}
  {{- fail "Give authority.configMapName or authority.secretName, and not both." }}
  {{- else if .configMapName }}
  - name: authority
    configMap: {name: {{ quote .configMapName }}, items: [{key: ca.crt, path: ca.crt}]}
  {{- else if .secretName }}
  - name: authority
    secret: {secretName: {{ quote .secretName }}, items: [{key: ca.crt, path: ca.crt}]}
  {{- end }}
  {{- end }}
  - name: scratch
    emptyDir: {}
  {{- range .root.Values.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{- define "tapete.container" -}}
{{- $secret := include "tapete.secret" . }}
{{- $ownEnv := dig "own" "extraEnv" list . | default list }}
{{- with $root := .root }}
{{- $hasAuthority := or (.Values.authority).configMapName (.Values.authority).secretName -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: settings, mountPath: /settings, readOnly: true}
  # The whole folder, since a file mounted by subPath would never show a rotated key.
  - {name: keys, mountPath: /keys, readOnly: true}
  {{- if .Values.tls.secretName }}
  - {name: tls, mountPath: /tls, readOnly: true}
  {{- end }}
  {{- if $hasAuthority }}
  - {name: authority, mountPath: /authority, readOnly: true}
  {{- end }}
  - {name: scratch, mountPath: /data}
  {{- range .Values.extraVolumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- with .Values.settingsSecretName }}
envFrom: [{secretRef: {name: {{ quote . }}}}]
{{- end }}
env:
  - {name: TAPETE_CONFIG, value: /settings/tapete.toml}
  - {name: TAPETE_KEYS, value: /keys/keys.json}
  - name: TAPETE_DATABASE_URL
    valueFrom: {secretKeyRef: {name: {{ $secret }}, key: database-url}}
  - name: TAPETE_NATS_URL
    valueFrom: {secretKeyRef: {name: {{ $secret }}, key: nats-url}}
  - name: TAPETE_ADVERTISE
    valueFrom: {fieldRef: {fieldPath: status.podIP}}
  - {name: TAPETE_PORT, value: "7400"}
  - {name: TAPETE_WEB__PORT, value: "7500"}
  - {name: TAPETE_METRICS_PORT, value: "7600"}
  - {name: TAPETE_LIMITS__TRUSTED_PROXIES, value: {{ quote .Values.trustedProxies }}}
  {{- range $service, $_ := .Values.services }}
  - {name: TAPETE_{{ upper $service }}_ADDRESS, value: "{{ include "tapete.name" $root }}-{{ $service }}-replicas:7400"}
  {{- end }}
  {{- if .Values.tls.secretName }}
  - {name: TAPETE_TLS__CERTIFICATE, value: /tls/tls.crt}
  - {name: TAPETE_TLS__KEY, value: /tls/tls.key}
  - {name: TAPETE_TLS__AUTHORITY, value: {{ if $hasAuthority }}/authority{{ else }}/tls{{ end }}/ca.crt}
  - {name: TAPETE_TLS__SERVER_NAME, value: {{ quote .Values.tls.serverName }}}
  {{- end }}
  {{- if $hasAuthority }}
  - {name: SSL_CERT_FILE, value: /authority/ca.crt}
  - {name: PGSSLROOTCERT, value: /authority/ca.crt}
  {{- end }}
  {{- range concat (.Values.extraEnv | default list) $ownEnv }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}

{{/*
The probes ask only whether the process runs. A database outage is the same for every replica, so to restart them or
take them out of the service would only end streams that can carry on.
The kubelet's gRPC probe cannot speak TLS. A replica listens only once it can serve.
*/}}
{{- define "tapete.probe" -}}
{{ ternary "tcpSocket: {port: 7400}" "grpc: {port: 7400, service: liveness}" (not (empty .Values.tls.secretName)) }}
timeoutSeconds: 5
{{- end }}
