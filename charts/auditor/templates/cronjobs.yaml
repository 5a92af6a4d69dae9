{{- if ne .Values.mode "serve" }}
{{ include "auditor.cronJob" (list . "audit") }}
{{- if include "auditor.hasDigest" . }}
---
{{ include "auditor.cronJob" (list . "digest") }}
{{- end }}
{{- end }}
