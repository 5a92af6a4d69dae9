package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
)

// idle says why an object has no purpose.
type idle struct{ reason, message, evidence string }

var nobodyNamesIt = idle{
	"unreferenced", "Nothing uses it.",
	"No Pod, template, rollback revision, argument, annotation, role or custom resource names it, and no deployer lists it.",
}

// idleness holds, for each kind that can be unused, what must be true besides that nothing names the object.
var idleness = map[schema.GroupKind]func(*Pass, *graph.Object) (idle, bool){
	graph.ConfigMap:          unreferenced,
	graph.Claim:              unreferenced,
	graph.ServiceAccount:     unreferenced,
	graph.Role:               unreferenced,
	graph.Secret:             idleSecret,
	graph.ClusterRole:        idleClusterRole,
	graph.StorageClass:       unreferenced,
	graph.PriorityClass:      idlePriorityClass,
	graph.Volume:             idleVolume,
	graph.Service:            idleSelector,
	graph.DisruptionBudget:   idleSelector,
	graph.NetworkPolicy:      idleSelector,
	graph.RoleBinding:        idleBinding,
	graph.ClusterRoleBinding: idleBinding,
	graph.Ingress:            idleIngress,
	graph.CRD:                idleDefinition,
	graph.Job:                finishedWork,
	graph.Pod:                finishedWork,
}

func unreferenced(*Pass, *graph.Object) (idle, bool) { return nobodyNamesIt, true }

// idleSecret reads the Secret, as some are found by their type, which is not in the metadata.
func idleSecret(p *Pass, o *graph.Object) (idle, bool) {
	if p.Used(o) {
		return idle{}, false
	}
	if p.Used(o) {
		return idle{}, false
	}
	p.SeesUsers(o) // Asked now, so that both are fetched in one round.
	return nobodyNamesIt, p.Knows(o, p.Body(o))
}

func idleClusterRole(p *Pass, o *graph.Object) (idle, bool) {
	for role := range p.Each(graph.ClusterRole) {
		aggregation := graph.DetailOf[graph.Aggregation](role)
		if aggregation != nil && slices.ContainsFunc(aggregation.Selectors, func(s graph.Selector) bool { return s.Matches(o.Labels) }) {
			return idle{}, false
		}
	}
	return nobodyNamesIt, true
}

func idlePriorityClass(p *Pass, o *graph.Object) (idle, bool) {
	return nobodyNamesIt, p.Knows(o, p.Body(o)) && !graph.DetailOf[graph.Class](o).Default
}

func idleVolume(p *Pass, o *graph.Object) (idle, bool) {
	if !p.Knows(o, p.Body(o)) || p.ClaimOf(o) != nil {
		return idle{}, false
	}
	volume := graph.DetailOf[graph.Storage](o)
	why := idle{"unclaimed", "No claim is bound to it.", fmt.Sprintf("It is reserved for no claim, and its reclaim policy is %s.", volume.Reclaim)}
	if volume.Claim.Name == "" {
		return why, true
	}
	why.evidence = fmt.Sprintf("Its claim, %s/%s, is gone, and its reclaim policy is %s.", volume.Claim.Namespace, volume.Claim.Name, volume.Reclaim)
	return why, p.Knows(o, p.Current(graph.Claim, volume.Claim.Namespace, volume.Claim.Name, o))
}

func idleSelector(p *Pass, o *graph.Object) (idle, bool) {
	if !p.Knows(o, p.Body(o)) {
		return idle{}, false
	}
	why := idle{reason: "selects-nothing", message: "It selects no Pod, and no workload would make one."}
	selector := graph.DetailOf[graph.Selecting](o).Selector
	switch {
	case selector == nil: // A Service's endpoints are then written by someone else.
		why.evidence = "It has no selector, which for a disruption budget means no Pods."
		return why, o.Is(graph.DisruptionBudget)
	case o.Is(graph.NetworkPolicy) && selector.Matches(graph.Pairs{}): // It covers whatever Pod comes next.
		return idle{}, false
	}
	why.evidence = fmt.Sprintf("No Pod or template in its namespace matches %q.", selector)
	if pairs, simple := selector.(graph.Equalities); simple {
		if pod := graph.Pairs(pairs).Get("statefulset.kubernetes.io/pod-name"); p.Get(graph.StatefulSet, o.Namespace, stem(pod)) != nil {
			return idle{}, false
		}
		if fixed := slices.DeleteFunc(slices.Clone(pairs), setAtRunTime); len(fixed) > 0 {
			selector = fixed
		}
	}
	return why, p.Holds(o, p.Selects(selector, o), graph.No) && !p.customTemplate(o.Namespace, selector)
}

func setAtRunTime(label graph.Pair) bool {
	return known.RuntimeLabels.Match(&graph.Object{Resource: &graph.Resource{GroupKind: graph.Pod}, Traits: &graph.Traits{Labels: graph.Pairs{label}}}) != nil
}

// customTemplate reports whether a custom resource has every value that a selector requires, and so may make such Pods.
func (p *Pass) customTemplate(namespace string, selector graph.Selector) bool {
	pairs, _ := selector.(graph.Equalities)
	for _, r := range p.Resources() {
		if r.Builtin || !r.Namespaced || len(pairs) == 0 {
			continue
		}
		for _, o := range r.In(namespace) {
			lacks := func(pair graph.Pair) bool { return !o.Mentioned(pair.Value) }
			if !slices.ContainsFunc(pairs, lacks) || slices.ContainsFunc(pairs, func(pair graph.Pair) bool { return pair.Value == o.Name }) {
				return true
			}
		}
	}
	return false
}

func idleBinding(p *Pass, o *graph.Object) (idle, bool) {
	return idle{"no-subjects", "It grants its role to nobody.", "Its list of subjects is empty."},
		p.Knows(o, p.Body(o)) && graph.DetailOf[graph.Binding](o).Subjects == 0
}

// idleIngress spares one with annotations, as controllers define redirects and shared settings in those.
func idleIngress(p *Pass, o *graph.Object) (idle, bool) {
	return idle{"no-backends", "It routes to nothing.", "It has no backend, no certificate and no annotation."},
		p.Knows(o, p.Body(o)) && len(o.Body.Uses)+len(o.Mentions)+len(o.Annotations) == 0
}

func idleDefinition(p *Pass, o *graph.Object) (idle, bool) {
	r := p.Defined(o)
	if !p.Knows(o, r != nil) || !r.Empty() {
		return idle{}, false
	}
	_, group, _ := strings.Cut(o.Name, ".")
	return idle{"no-instances", "It has no instances.", fmt.Sprintf("No namespace has a %s. A controller for %s may still need the kind to exist.", r.Kind, group)},
		p.Knows(o, p.Current(r.GroupKind, "", "", o))
}

func finishedWork(p *Pass, o *graph.Object) (idle, bool) {
	if !p.Knows(o, p.Body(o)) || runs(o) {
		return idle{}, false
	}
	why := idle{reason: "finished", message: "It has finished, and nothing will remove it."}
	job := graph.DetailOf[graph.Workload](o)
	if job == nil {
		why.evidence = podState(o) + " It has no owner."
		return why, true
	}
	why.evidence = fmt.Sprintf("It ended at %s, and has neither an owner nor ttlSecondsAfterFinished.", stamp(job.Finished))
	return why, !job.Expires
}
