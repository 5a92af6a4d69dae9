package check

import (
	"slices"
	"sync"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/reach"
	"auditor/report"
)

// Found is a finding, with the record of its object.
type Found struct {
	report.Finding
	Subject *graph.Object
	// Root is nil unless the check knows the root cause.
	Root *Root
	// Dead is set if the object is a leftover that nothing alive was found to use.
	Dead bool
	// OwnsLive is set if it is dead, but the collector would take something with it that may be needed.
	OwnsLive bool
}

// Outcome is what one round of checks came to.
type Outcome struct {
	Found   []Found
	Notices []report.Notice
	// Young holds the objects that would be findings but for their age.
	Young map[*graph.Object]bool
	// Unreported holds the findings of the checks that ran without being selected.
	Unreported []Found
	// Deployers and Life are the ones that the checks asked. Life traces when it is first called.
	Deployers *deployer.Judge
	Life      func() *reach.Trace

	undecided map[verdictKey]bool
	// accounted holds the objects that a check has reported, or has covered in a finding on another.
	accounted map[verdictKey]bool
}

type verdictKey struct {
	check  string
	object *graph.Object
}

// Undecided reports whether a check could neither clear the object nor report it.
func (o *Outcome) Undecided(check string, object *graph.Object) bool {
	return o.undecided[verdictKey{check, object}] || o.undecided[verdictKey{check: check}]
}

// OnlyUndecided returns a copy that can answer [Outcome.Undecided], and holds nothing else.
func (o *Outcome) OnlyUndecided() *Outcome { return &Outcome{undecided: o.undecided} }

// Run runs the checks once, in order, and reports for those that are selected. The outcome is final only if the round
// wants nothing more read.
func Run(ask *graph.Asker, known *facts.Facts, checks, selected []*Check, settings *Settings) *Outcome {
	outcome := &Outcome{
		Young: map[*graph.Object]bool{}, Deployers: deployer.NewJudge(ask, known),
		undecided: map[verdictKey]bool{}, accounted: map[verdictKey]bool{},
	}
	outcome.Life = sync.OnceValue(func() *reach.Trace {
		allowed := func(o *graph.Object) bool { return settings.Allowed(Unused, o) }
		return reach.New(ask, known, outcome.Deployers, reach.Options{LockStaleAfter: settings.LockStaleAfter, Allowed: allowed})
	})
	aside := &Outcome{Young: map[*graph.Object]bool{}, undecided: outcome.undecided, accounted: outcome.accounted}
	pass := &Pass{Seen: ask.Seen, Ask: ask, Deployers: outcome.Deployers, Life: outcome.Life, Facts: known, Settings: settings}
	for _, pass.check = range checks {
		if pass.outcome = outcome; !slices.Contains(selected, pass.check) {
			pass.outcome = aside
		}
		pass.check.Run(pass)
	}
	outcome.describeLeftovers(ask)
	outcome.Unreported = aside.Found
	return outcome
}
