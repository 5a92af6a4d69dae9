package deployer

import (
	"cmp"
	"strings"

	"auditor/audit/internal/graph"
)

// Origin names the release or application that left an object, given the reason of its [Abandoned] verdict. It is empty if
// the object's marks name none. It may quote a Secret's annotation, which a report must not.
func Origin(o *graph.Object, reason string) string {
	name := func(noun, namespace, name string) string {
		if name == "" {
			return ""
		}
		return noun + " " + strings.TrimPrefix(namespace+"/"+name, "/")
	}
	switch tool, _, _ := strings.Cut(reason, "-"); tool {
	case "helm":
		return name("Helm release", o.Annotations.Get(graph.HelmReleaseNamespace), o.Annotations.Get(graph.HelmRelease))
	case "argo":
		id, _ := ParseTrackingID(o.Annotations.Get(graph.ArgoTrackingID))
		return name("Argo CD Application", "", cmp.Or(id.Application, o.Labels.Get(argoInstanceLabel), o.Labels.Get(genericInstanceLabel)))
	case "flux":
		return name("Flux Kustomization", o.Labels.Get(fluxNamespaceLabel), o.Labels.Get(fluxNameLabel))
	case "kapp":
		return name("kapp application", "", o.Labels.Get(kappLabel))
	case "applyset":
		return name("ApplySet", "", o.Labels.Get(applySetMemberLabel))
	case "olm":
		return name("OLM's "+o.Labels.Get("olm.owner.kind"), o.Labels.Get("olm.owner.namespace"), o.Labels.Get("olm.owner"))
	}
	return ""
}
