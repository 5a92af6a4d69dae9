{{- with .Values.monitoring }}
{{- if .prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "auditor.metadata" (list $ "" .labels) | nindent 2 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | required "the chart lacks files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "auditor.metadata" (list $ "" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "auditor.selector" $ | nindent 6 }}
  endpoints:
    # A finding's namespace must not be overwritten with the Pod's.
    - {port: http, path: /metrics, honorLabels: true}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "auditor.metadata" (list $ "-dashboard" .dashboardLabels) | nindent 2 }}
data:
  auditor.json: |
    {{- $.Files.Get "files/dashboard.json" | required "the chart lacks files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
