package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
	"auditor/report"
)

// Unused is the check's name.
const Unused = "unused"

var unused = &Check{
	Name: Unused,
	Doc:  "Nothing uses an object. This is never more than `info`: a user outside the cluster cannot be seen.",
	Spares: "Anything with an owner, a dependent, a keep mark or a live deployer; anything that a template, a rollback revision, " +
		"an argument, an annotation, a role or a custom resource names; platform defaults; objects that are read by name " +
		"or label; and a NetworkPolicy that selects every Pod.",
	Reasons: []Reason{
		{"unreferenced", "Nothing names this ConfigMap, Secret, claim, ServiceAccount, role, StorageClass or PriorityClass."},
		{"unclaimed", "No claim is bound to this volume."},
		{"selects-nothing", "This Service, disruption budget or NetworkPolicy matches no Pod and no template."},
		{"no-subjects", "This binding grants its role to nobody."},
		{"no-backends", "This Ingress routes to nothing."},
		{"no-instances", "This CustomResourceDefinition has no objects."},
		{"finished", "This Job or Pod has finished, and nothing will remove it."},
	},
	Bodies: slices.Concat(graph.Referrers, []schema.GroupKind{graph.DisruptionBudget, graph.NetworkPolicy, graph.PriorityClass}),
	Run: func(p *Pass) {
		kinds := slices.SortedFunc(maps.Keys(idleness), func(a, b schema.GroupKind) int { return strings.Compare(a.Kind, b.Kind) })
		for o := range p.Subjects(kinds...) {
			if len(o.Owners) > 0 || p.Referred(o) || wantedAsIs(o) {
				continue
			}
			if explained, judged := p.outcome.explained[o]; judged {
				p.Knows(o, explained)
			} else if p.deployers.Lists(o) == graph.Yes {
				continue // Asked first, as looking for users means reading the whole cluster.
			} else if why, idle := idleness[o.Resource.GroupKind](p, o); idle && p.unwanted(o) {
				p.Report(o, p.idle(o, why))
			}
		}
	},
}

func wantedAsIs(o *graph.Object) bool {
	return keptOnPurpose(o) || known.Own(o) || o.Annotations.Has(graph.LeaderAnnotation) || springLock(o) ||
		known.ReadByName.Match(o) != nil || known.Copies.Match(o) != nil || known.Managed.Match(o) != nil
}

// unwanted reports whether no deployer and no user wants the object.
func (p *Pass) unwanted(o *graph.Object) bool {
	if p.Used(o) {
		return false
	}
	switch p.deployers.Verdict(o).State {
	case deployer.Unmarked:
		if restored(o) && p.deployers.NamedForCustomResource(o) { // That was probably its owner.
			return false
		}
		return p.Holds(o, p.deployers.InRelease(o), graph.No) && p.Holds(o, p.Idle(o), graph.Yes)
	case deployer.Unknown:
		p.Unsure(o)
	default:
	}
	return false
}

func (p *Pass) idle(o *graph.Object, why idle) report.Finding {
	if storage := graph.DetailOf[graph.Storage](o); storage != nil && storage.Size != "" {
		why.message += " It holds " + storage.Size + "."
	}
	return report.Finding{
		Reason: why.reason, Severity: report.Info, Message: why.message, Collector: neverCollected,
		Evidence: []string{why.evidence},
		Remedy:   p.removal(o, false, fmt.Sprintf("If something outside the cluster uses it, say so in an %s annotation.", graph.AllowAnnotation)),
	}
}
