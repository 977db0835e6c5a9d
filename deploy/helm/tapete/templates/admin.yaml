# A place to run `tapete admin` with the operator's secrets. Scale it to 1, and back afterwards.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "tapete.name" . }}-admin
  labels: {{- include "tapete.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.admin.replicas }}
  selector:
    matchLabels: {{- include "tapete.selector" . | nindent 6 }}
      app.kubernetes.io/component: admin
  template:
    metadata:
      labels: {{- include "tapete.labels" . | nindent 8 }}
        app.kubernetes.io/component: admin
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "tapete.pod" (dict "root" . "settings" (include "tapete.name" .)) | nindent 6 }}
      terminationGracePeriodSeconds: 1
      containers:
        - name: admin
          command: [sleep, infinity]
          {{- include "tapete.container" (dict "root" .) | nindent 10 }}
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 4Gi}}
