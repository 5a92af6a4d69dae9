# It also owns the objects of a ConfigMap store, so that they go when the release does.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "auditor.metadata" (list . "" dict) | nindent 2 }}
data:
  auditor.yaml: {{ include "auditor.config" . | printf "%s\n" | toYaml | indent 2 | trim }}
