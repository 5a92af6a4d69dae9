package check

import (
	"slices"
	"testing"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/graph"
)

func TestChecksThatRunOutOfTimeLeaveAGapAndNoVerdict(t *testing.T) {
	b := graph.NewBuilder()
	r := b.Add(&graph.Resource{GroupKind: graph.ConfigMap, Plural: "configmaps", Builtin: true, Namespaced: true})
	spare := &graph.Object{Resource: r, Namespace: "shop", Name: "spare", Traits: &graph.Traits{}, Body: &graph.Body{}}
	b.Put(r, graph.Scope{}, []*graph.Object{spare})
	for _, late := range []bool{false, true} {
		round := graph.NewRound(b.Snapshot)
		settings := &Settings{Allowed: func(string, *graph.Object) bool { return false }, OutOfTime: func() bool { return late }}
		outcome := Run(round.Asker, facts.Builtin(), Builtin(), Builtin(), settings)
		got := []bool{len(outcome.Found) == 0, len(round.Gaps()) > 0, outcome.Undecided(Unused, spare)}
		if slices.Contains(got, !late) {
			t.Errorf("out of time %t: no finding, a gap and undecided are %v", late, got)
		}
	}
}
