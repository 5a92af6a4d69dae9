package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"auditor/audit/internal/graph"
	"auditor/report"
)

// What the collector does in the commonest situations.
const (
	neverCollected = "Nothing: the object has no owner, so the collector will never remove it."
	notItsConcern  = "Nothing: this is not a matter of ownership."
)

func refs(objects ...*graph.Object) []report.Object {
	var related []report.Object
	for _, o := range objects {
		if o != nil && len(related) < maxRelated {
			related = append(related, o.Ref())
		}
	}
	return related
}

// brief names an object beside one in the same namespace.
func brief(o *graph.Object) string { return o.Resource.Kind + " " + o.Name }

// sample names the first few objects, and counts the rest.
func sample(objects []*graph.Object) string {
	const shown = 3
	var names []string
	for _, o := range objects[:min(len(objects), shown)] {
		names = append(names, brief(o))
	}
	if len(objects) > shown {
		names = append(names, fmt.Sprintf("%d more", len(objects)-shown))
	}
	return joinWords(names)
}

// joinWords gives "a, b and c".
func joinWords(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// stamp gives times whole, as an age would change a finding's text from run to run.
func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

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

// removal is the remedy for an object that is probably not needed. Only what is cheap to lose gets a command that
// deletes; for the rest the command shows what a deletion would take with it.
func (p *Pass) removal(o *graph.Object, inUse bool, otherwise string) report.Remedy {
	cheap := o.Is(graph.ConfigMap, graph.Lease, graph.Endpoints, graph.EndpointSlice, graph.ControllerRevision,
		graph.Role, graph.RoleBinding, graph.DisruptionBudget, graph.PriorityClass)
	if cheap && !inUse && len(p.Dependents(o)) == 0 && !p.namedInText(o) {
		return report.Remedy{Summary: "Delete it if it is no longer needed. " + otherwise, Command: kubectl(o, "delete")}
	}
	return report.Remedy{Summary: "See what deleting it would take or break, and delete it only if none of that is needed. " + otherwise, Command: explainCommand(o)}
}

// namedInText reports whether a built-in object has the object's name in an argument or an annotation.
func (p *Pass) namedInText(o *graph.Object) bool {
	return ReadsUsers(p.checks) && slices.ContainsFunc(p.Users(o), func(user graph.User) bool { return user.Is(graph.Referrers...) })
}
