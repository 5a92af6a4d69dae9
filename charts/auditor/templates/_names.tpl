{{/*
The name of the release's objects. It must suit a Service, and leave room for "-digest" in a
CronJob's 52 characters. A name that had to be changed gets a hash, so that releases stay distinct.
*/}}
{{- define "auditor.fullname" -}}
{{- $name := .Values.fullnameOverride
  | default (contains "auditor" .Release.Name | ternary .Release.Name (printf "%s-auditor" .Release.Name)) -}}
{{- if regexMatch "^[a-z][-a-z0-9]{0,44}$" $name -}}
{{- $name -}}
{{- else -}}
{{- $stem := regexReplaceAll "^([0-9])" (replace "." "-" $name) "r${1}" -}}
{{- printf "%s-%s" ($stem | trunc 36 | trimAll "-") (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- end }}

{{/* Cluster-scoped objects also carry the namespace, after a dot, which neither part can hold. */}}
{{- define "auditor.clusterName" -}}
{{ include "auditor.fullname" . }}.{{ .Release.Namespace }}
{{- end }}

{{- define "auditor.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "auditor.fullname" .) }}
{{- end }}

{{- define "auditor.selector" -}}
app.kubernetes.io/name: auditor
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* auditor/own keeps an object out of every report and every prune. */}}
{{- define "auditor.labels" -}}
{{ include "auditor.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_." }}
auditor/own: "true"
{{- end }}

{{/* The metadata of a namespaced object. Takes the root, a suffix for the name, and perhaps more labels. */}}
{{- define "auditor.metadata" -}}
{{- $root := index . 0 -}}
name: {{ print (include "auditor.fullname" $root) (index . 1) | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- merge (include "auditor.labels" $root | fromYaml) (slice . 2 | first | default dict) | toYaml | nindent 2 }}
{{- end }}
