{{/* Fails if a prune rule names a kind that the prune role cannot delete, as every prune would then fail on it. */}}
{{- define "auditor.validatePruneRules" -}}
{{- $granted := list -}}
{{- range $rule := include "auditor.rules.prune" . | fromYamlArray -}}
{{- range $rule.resources }}{{ $granted = append $granted (dict "group" (first $rule.apiGroups) "plural" .) }}{{ end -}}
{{- end -}}
{{- $builtin := .Files.Get "files/kinds.json" | fromJsonArray -}}
{{- $dependents := dict "jobs" (dict "group" "" "plural" "pods") "services" (dict "group" "discovery.k8s.io" "plural" "endpointslices") -}}

{{- range $i, $rule := .Values.pruneRules -}}
{{- range $spelling := $rule.kinds -}}
{{- $parts := splitn "." 2 (lower $spelling) -}}
{{- $name := $parts._0 -}}
{{- $group := regexReplaceAll "^v[0-9]+((alpha|beta)[0-9]+)?(\\.|$)" ($parts._1 | default "") "" -}}

{{- $needed := list -}}
{{- range $builtin -}}
{{- $names := concat (list (lower .kind) .plural) (.shortNames | default list) -}}
{{- if and (not $needed) (has $name $names) (or (not $group) (eq $group .group)) -}}
{{- $needed = list (pick . "group" "plural") -}}
{{- if and $rule.withDependents (hasKey $dependents .plural) }}{{ $needed = append $needed (get $dependents .plural) }}{{ end -}}
{{- end -}}
{{- end -}}
{{- range $needed -}}
{{- if not (has . $granted) -}}
{{- fail (printf "pruneRules[%d]: to prune %s the role must be able to delete %s; add {apiGroup: %q, resources: [%s]} to prune.extraResources"
  $i $spelling .plural .group .plural) -}}
{{- end -}}
{{- end -}}

{{- if not $needed -}}
{{- $plurals := list $name (print $name "s") (print $name "es") (print (trimSuffix "y" $name) "ies") -}}
{{- $found := false -}}
{{- range $granted }}{{ $found = or $found (and (has .plural $plurals) (or (not $group) (eq $group .group))) }}{{ end -}}
{{- if not $found -}}
{{- fail (printf "pruneRules[%d]: the role cannot delete %s; add it to prune.extraResources, and spell it in the rule as plural.group"
  $i $spelling) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end }}
