package check

import (
	"slices"

	"auditor/audit/internal/graph"
	"auditor/report"
)

// users returns the objects that name o in a field. It has them read, so that the answer is the same whichever checks run.
func (p *Pass) users(o *graph.Object) []graph.User {
	for _, kind := range graph.ReferrersOf(o.Resource.GroupKind) {
		namespace := o.Namespace
		if kind == graph.RoleBinding && o.Is(graph.ServiceAccount) {
			namespace = "" // A binding may name an account of any namespace.
		}
		if r := p.Seen.Resource(kind); r != nil && (r.Unread() || r.Listed(namespace)) {
			p.Ask.Bodies(kind, namespace)
		}
	}
	for _, kind := range p.declaredKinds() {
		if !kind.Empty() && kind.Listed("") && kind.Refers() {
			p.Ask.Bodies(kind.GroupKind, "")
		}
	}
	users := p.Seen.Referrers(o)
	refers := map[string]bool{}
	for _, user := range users {
		refers[user.UID] = true
	}
	// A workload stands for what it made, unless only a rollback revision or an injected sidecar has the reference.
	return slices.DeleteFunc(users, func(user graph.User) bool {
		ref, _ := user.Controller()
		return user.MadeByWorkload() && refers[ref.UID]
	})
}

// noteUsers adds who still uses the object to a finding, and reports whether anyone does.
func (p *Pass) noteUsers(o *graph.Object, finding *report.Finding) bool {
	var users []*graph.Object
	for _, user := range p.users(o) {
		users = append(users, user.Object)
	}
	if len(users) > 0 {
		finding.Evidence = append(finding.Evidence, "It is still used by "+sample(users)+".")
		finding.Related = append(finding.Related, refs(users...)...)
	}
	return len(users) > 0
}

// removal is the remedy for an object that is probably not needed. Only what is cheap to lose, and known to be dead, gets
// a command that deletes; for the rest the command shows what a deletion would take with it.
func (p *Pass) removal(o *graph.Object, inUse bool, otherwise string) report.Remedy {
	cheap := o.Is(graph.ConfigMap, graph.Lease, graph.Endpoints, graph.EndpointSlice, graph.ControllerRevision,
		graph.Role, graph.RoleBinding, graph.DisruptionBudget, graph.PriorityClass)
	if cheap && !inUse && len(p.Seen.Dependents(o)) == 0 && p.Seen.CoversAll() && p.Life().Needed(o) == graph.No &&
		p.Life().Mentioner(o) == nil {
		return report.Remedy{Summary: "Delete it if it is no longer needed. " + otherwise, Command: kubectl(o, "delete")}
	}
	return report.Remedy{
		Summary: "See what deleting it would take or break, and delete it only if none of that is needed. " + otherwise,
		Command: explainCommand(o),
	}
}
