{{- if and (eq .Values.store.type "configmap") .Values.rbac.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "auditor.metadata" (list . "-store" dict) | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "auditor.metadata" (list . "-store" dict) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "auditor.fullname" . }}-store}
{{ include "auditor.subjects" . }}
{{- if include "auditor.confinesStore" . }}
{{- $name := printf "%s.store" (include "auditor.clusterName" .) }}
---
# RBAC cannot select by label, so the Role alone reaches every ConfigMap in the namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "auditor.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote .Release.Namespace }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    - name: by-the-auditor
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "auditor.serviceAccount" . }}'
  validations:
    {{- range list "object" "oldObject" }}
    - expression: >-
        {{ . }} == null || ({{ . }}.metadata.name.startsWith('auditor-') &&
        {{ . }}.metadata.?labels[?'auditor/store'].orValue('') == '{{ include "auditor.fullname" $ }}')
      message: the auditor may change only ConfigMaps named auditor-* and labelled auditor/store={{ include "auditor.fullname" $ }}
      reason: Forbidden
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "auditor.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
{{- end }}
