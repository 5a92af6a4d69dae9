package reach

import (
	"fmt"

	"auditor/audit/internal/graph"
	"auditor/report"
)

// path returns the links from a reached object back to its root. The last one's from is nil.
func (t *Trace) path(o *graph.Object) []link {
	var path []link
	for o != nil {
		// An object's first link leads to one that was reached earlier, so the path cannot loop.
		step, found := t.assumed[o]
		if !found {
			step, found = t.needed[o]
		}
		switch {
		case o.Runs():
			step = link{how: unfinished}
		case !found || len(path) > len(t.needed)+len(t.assumed): // Dead objects that stay may shelter each other.
			step = link{how: sheltering(o)}
		}
		path, o = append(path, step), step.from
	}
	return path
}

func sheltering(o *graph.Object) string {
	if o.Is(graph.Claim, graph.Volume, graph.StorageClass) {
		return "is storage, so what it names may be the key to data"
	}
	if o.Judged() {
		return "is unused, but what it names may be wanted again"
	}
	return "is allowed to stay, or owns something alive"
}

// Why says in a clause why a needed object is so, as in "it is used by Deployment shop/web, which names it (envFrom)".
func (t *Trace) Why(o *graph.Object) string {
	switch step := t.needed[o]; {
	case o.Runs():
		return "it " + unfinished
	case step.from == nil:
		return "it " + step.how
	default:
		return fmt.Sprintf("it is used by %s, which %s", step.from, step.how)
	}
}

// Explain says whether the object is alive, and why.
func (t *Trace) Explain(o *graph.Object) report.Liveness {
	alive := t.Alive(o)
	if t.reached(o) {
		return t.explainAlive(o)
	}
	if alive == graph.Unknown {
		return report.Liveness{State: "unknown", Reason: "Nothing alive was seen to use it, but not everything that could was read."}
	}
	liveness := report.Liveness{State: "dead", Reason: "Nothing alive uses it."}
	if operator := t.Operator(o); operator != nil {
		liveness.Reason += " " + operator.String()
	}
	if by := t.mentioned[o]; by != nil {
		liveness.Reason += fmt.Sprintf(" Its name appears in %s, which is too little to count as use, but spares it from pruning.", by)
	}
	return liveness
}

func (t *Trace) explainAlive(o *graph.Object) report.Liveness {
	liveness := report.Liveness{State: "alive"}
	root := "It"
	for i, step := range t.path(o) {
		if step.from == nil {
			liveness.Reason = root + " " + step.how + "."
		} else {
			root = step.from.String()
			liveness.Path = append(liveness.Path, report.Node{Object: step.from.Ref(), Depth: i + 1, Reason: step.how})
		}
	}
	return liveness
}

// String says in two sentences how the operator is known to be gone.
func (o *Operator) String() string {
	return fmt.Sprintf("No workload runs as the account %s/%s, and nothing shows that program at work elsewhere. %s",
		o.account.namespace, o.account.name, o.Evidence)
}
