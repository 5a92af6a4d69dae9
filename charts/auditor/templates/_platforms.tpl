{{/* The Pod's security context. OpenShift assigns the user and groups, and refuses a Pod that asks for the chart's own. */}}
{{- define "auditor.podSecurityContext" -}}
{{- $context := .Values.podSecurityContext | default dict -}}
{{- $openShift := .Capabilities.APIVersions.Has "security.openshift.io/v1" -}}
{{- if kindIs "bool" .Values.openShift }}{{ $openShift = .Values.openShift }}{{ end -}}
{{- range $key := list "runAsUser" "runAsGroup" "fsGroup" -}}
{{- if and $openShift (eq (get $context $key | int) 65532) }}{{ $context = omit $context $key }}{{ end -}}
{{- end -}}
{{- toYaml $context -}}
{{- end }}

{{/*
The labels and annotations that keep meshes from adding a sidecar, which would keep a Job from ending.
Takes the root and a component. A key that the user has set, in either place, is left to the user.
*/}}
{{- define "auditor.meshOptOut" -}}
{{- $values := (index . 0).Values -}}
{{- $marks := dict "labels" dict "annotations" dict -}}
{{- if and (ne (index . 1) "serve") (not $values.job.meshSidecar) -}}
{{- $labels := dict "sidecar.istio.io/inject" "false" "kuma.io/sidecar-injection" "disabled" -}}
{{- $annotations := dict "linkerd.io/inject" "disabled" "consul.hashicorp.com/connect-inject" "false"
  "appmesh.k8s.aws/sidecarInjectorWebhook" "disabled" "openservicemesh.io/sidecar-injection" "disabled" -}}
{{- range keys ($values.podLabels | default dict) ($values.podAnnotations | default dict) -}}
{{- $labels = omit $labels . }}{{ $annotations = omit $annotations . -}}
{{- end -}}
{{- $marks = dict "labels" $labels "annotations" $annotations -}}
{{- end -}}
{{- toYaml $marks -}}
{{- end }}
