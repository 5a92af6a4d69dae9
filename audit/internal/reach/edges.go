package reach

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
)

// follow passes the current flow to everything that the object needs, or is served by.
func (t *Trace) follow(o *graph.Object) {
	t.followNames(o)
	t.followDependents(o)
	t.followAPIs(o)
	if t.flow != shelter {
		t.followOwners(o)
		t.followServers(o)
	}
}

func (t *Trace) followNames(o *graph.Object) {
	if o.Body != nil {
		for _, use := range o.Body.Uses {
			for _, target := range t.seen.Targets(use) {
				// A binding that lives for one subject is no reason to keep the account of an operator that is gone.
				if !t.isNeeded(target) && (served[o.Resource.GroupKind] != graph.ServiceAccount || !t.idleAccount(target)) {
					t.reach(target, o, "names it ("+use.Via+")")
				}
			}
		}
		t.followSelectors(o)
		t.followSelections(o)
	}
	t.followMentions(o, true)
}

// followSelectors follows the references that work by label, or by a pattern of names.
func (t *Trace) followSelectors(o *graph.Object) {
	switch detail := o.Body.Detail.(type) {
	case *graph.Rights:
		for _, part := range t.access.parts[o] {
			if !t.operators.leftRole(part) {
				t.reach(part, o, "takes its rules from it")
			}
		}
	case *graph.Storage:
		if detail.Selector != nil && detail.Volume == "" {
			t.followFreeVolumes(o, detail.Selector)
		}
	case *graph.Workload:
		for _, selector := range detail.Volumes {
			t.followFreeVolumes(o, selector)
		}
	case *graph.PolicyBinding:
		for _, parameter := range t.seen.Parameters(o) {
			t.reach(parameter, o, "takes its parameters from it")
		}
	}
}

// followFreeVolumes reaches the volumes that a claim, present or future, could pick by label.
func (t *Trace) followFreeVolumes(o *graph.Object, selector graph.Selector) {
	for volume := range t.seen.Each(graph.Volume) {
		if offered := graph.DetailOf[graph.Storage](volume); offered != nil && offered.Claim.Name == "" && selector.Matches(volume.Labels) {
			t.reach(volume, o, "selects it")
		}
	}
}

func (t *Trace) followDependents(owner *graph.Object) {
	for _, dependent := range t.seen.Dependents(owner) {
		if !replaced(dependent, owner) && !t.stale[dependent] {
			t.reach(dependent, owner, "owns it")
		}
	}
}

// replaced reports whether the dependent is a finished Pod whose owner makes a new one for each that ends.
func replaced(dependent, owner *graph.Object) bool {
	pod := graph.DetailOf[graph.PodDetail](dependent)
	return pod != nil && pod.Finished() && owner.Is(graph.ReplicaSet, graph.ReplicationController, graph.DaemonSet, graph.StatefulSet)
}

// followOwners reaches what cannot be deleted without taking the object with it.
func (t *Trace) followOwners(dependent *graph.Object) {
	for _, ref := range dependent.Owners {
		switch owner := t.seen.ByUID(ref.UID); {
		case owner == nil || owner == t.needed[dependent].from:
		case t.operators.of(owner) != nil || owner.Is(graph.Service, graph.Ingress) || owner.Judged() && !t.isNeeded(dependent):
			t.holding[owner] = true // What it owns does not make it work, but it will not be deleted lightly.
		default:
			t.reach(owner, dependent, "would be deleted with it")
		}
	}
}

// served maps each kind that exists for the sake of another to that kind. An autoscaler serves any.
var served = map[schema.GroupKind]schema.GroupKind{
	graph.Ingress:            graph.Service,
	graph.MutatingWebhooks:   graph.Service,
	graph.ValidatingWebhooks: graph.Service,
	graph.APIService:         graph.Service,
	graph.RoleBinding:        graph.ServiceAccount,
	graph.ClusterRoleBinding: graph.ServiceAccount,
}

// servedBy returns the references by which the object serves others.
func servedBy(o *graph.Object) []graph.Use {
	kind, serves := served[o.Resource.GroupKind]
	if o.Body == nil || !serves && !o.Is(graph.Autoscaler) {
		return nil
	}
	return slices.DeleteFunc(
		slices.Clone(o.Body.Uses),
		func(use graph.Use) bool {
			return use.Declared != nil || serves && use.Kind != kind || !serves && !use.Required
		},
	)
}

func indexServers(s *graph.Snapshot) map[*graph.Object][]*graph.Object {
	servers := map[*graph.Object][]*graph.Object{}
	for o := range s.Each(graph.Ingress, graph.MutatingWebhooks, graph.ValidatingWebhooks, graph.APIService,
		graph.RoleBinding, graph.ClusterRoleBinding, graph.Autoscaler) {
		for _, use := range servedBy(o) {
			if target := s.Get(use.Kind, use.Namespace, use.Name); target != nil {
				servers[target] = append(servers[target], o)
			}
		}
	}
	return servers
}

func (t *Trace) followServers(o *graph.Object) {
	if t.idleAccount(o) && t.needed[o].from == nil && t.facts.Platform.Match(o) != nil { // It stays, but for the platform's sake.
		return
	}
	for _, server := range t.servers[o] {
		t.reach(server, o, "is served by it")
	}
}

// idleAccount reports whether the object is the account of an operator that looks gone.
func (t *Trace) idleAccount(o *graph.Object) bool {
	return t.operators.byAccount[t.access.accountOf(o)] != nil
}

// followAPIs reaches the CRDs of the API groups that the object needs. A program's watches fail if one of its kinds is removed.
func (t *Trace) followAPIs(o *graph.Object) {
	if !o.Resource.Builtin {
		t.needAPI(o.Resource.Group, o, "belongs to its API group")
	}
	if policy := graph.DetailOf[graph.Policy](o); policy != nil {
		t.needAPI(policy.Parameters.Group, o, "takes its parameters from its API group")
	}
	if a := t.access.accountOf(o); a != nil && (!t.idleAccount(o) || t.facts.Platform.Match(o) == nil) {
		for _, group := range a.groups {
			t.needAPI(group, o, "has rights in its API group")
		}
	}
}

func (t *Trace) needAPI(group string, by *graph.Object, how string) {
	if t.neededAPIs[group] != nil {
		return
	}
	t.neededAPIs[group] = by
	for _, definition := range t.definitions[group] {
		t.reach(definition, by, how)
	}
	for _, role := range t.access.unbound[group] {
		lacking := func(group string) bool { return t.neededAPIs[group] == nil && len(t.definitions[group]) > 0 }
		if slices.ContainsFunc(graph.DetailOf[graph.Rights](role).Groups(), lacking) || t.operators.leftRole(role) {
			continue
		}
		if t.flow == doubt {
			t.reach(role, by, "")
		} else if len(t.definitions[group]) > 0 {
			t.assume(role, by, "uses the API group that it offers rights in")
		}
	}
}
