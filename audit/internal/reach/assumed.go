package reach

import (
	"fmt"

	"auditor/audit/internal/graph"
)

// Assumed says in a clause why the object is taken to be alive although nothing was seen to need it, or "" if it is not.
func (t *Trace) Assumed(o *graph.Object) string {
	switch step, assumed := t.assumed[o]; {
	case !assumed:
		return ""
	case step.from == nil:
		return "it " + step.how
	default:
		return fmt.Sprintf("it may be used by %s, which %s", step.from, step.how)
	}
}

// MayWork is [Trace.Assumed] for an object that would go with its owner. A run may make things that outlast it, such as a quota,
// so only the kinds that Kubernetes derives from their owners are nothing more than parts.
func (t *Trace) MayWork(dependent *graph.Object) string {
	if neverJudged(dependent) && !dependent.Is(graph.Endpoints, graph.EndpointSlice, graph.ControllerRevision, graph.Lease) {
		return "it " + unjudgedKind
	}
	return t.Assumed(dependent)
}

// Replaced reports whether the dependent is a finished Pod that its owner no longer needs.
func Replaced(dependent, owner *graph.Object) bool { return replaced(dependent, owner) }
