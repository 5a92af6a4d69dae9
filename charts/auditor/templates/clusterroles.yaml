{{- if and .Values.rbac.create (ne .Values.mode "hub") }}
{{ include "auditor.clusterRole" (list . "read") }}
{{- if .Values.prune.enabled }}
---
{{ include "auditor.clusterRole" (list . "prune") }}
{{- end }}
{{- end }}
