{{- range $service, $chosen := .Values.services }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "tapete.name" $ }}-{{ $service }}
  labels: {{- include "tapete.labels" $ | nindent 4 }}
spec:
  {{- if not $chosen.autoscaling.enabled }}
  replicas: {{ $chosen.replicas }}
  {{- end }}
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "tapete.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
  template:
    metadata:
      labels: {{- include "tapete.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $service }}
      annotations: {{ merge (dict "checksum/settings" (sha256sum $.Values.settings)) $.Values.podAnnotations | toJson }}
    spec:
      {{- include "tapete.pod" (dict "root" $ "own" $chosen "settings" (include "tapete.name" $)) | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds 20 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "tapete.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $service }}
      containers:
        - name: {{ $service }}
          args: [serve, {{ $service }}]
          {{- include "tapete.container" (dict "root" $ "own" $chosen) | nindent 10 }}
          ports:
            - {name: grpc, containerPort: 7400}
            - {name: web, containerPort: 7500}
            - {name: metrics, containerPort: 7600}
          resources: {{ $chosen.resources | default dict | toJson }}
          lifecycle:
            preStop:
              sleep: {seconds: {{ $.Values.drainSeconds }}}
          startupProbe: {{- include "tapete.probe" $ | nindent 12 }}
            periodSeconds: 1
            failureThreshold: 180
          readinessProbe: {{- include "tapete.probe" $ | nindent 12 }}
            periodSeconds: 5
          livenessProbe: {{- include "tapete.probe" $ | nindent 12 }}
            periodSeconds: 10
            failureThreshold: 6
{{- end }}
