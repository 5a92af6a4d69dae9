package check

import (
	"fmt"
	"slices"
	"strings"

	"auditor/audit/internal/graph"
	"auditor/report"
)

var stuckDeletion = &Check{
	Name:   "stuck-deletion",
	Doc:    "A deletion has not finished after --stuck-after. The finding traces it to its cause.",
	Spares: "Objects that have a finalizer but are not being deleted, Pods within their grace period, and whatever waits only for those.",
	Reasons: []Reason{
		{"finalizer", "A finalizer has not been removed, on the object or on something that it waits for."},
		{"api-unavailable", "A namespace cannot be emptied, because an APIService does not answer."},
		{"content-undeletable", "A namespace cannot be emptied, because deleting its contents is refused."},
		{"deadlock", "A foreground deletion waits for itself."},
		{"unresolvable-reference", "A foreground deletion waits for a dependent that the collector will never delete."},
		{"volume-in-use", "A claim waits for the Pods that mount it, or a volume for its claim."},
		{"node-unresponsive", "A Pod waits for its node to confirm that it has stopped."},
		{"cause-unseen", "Nothing that can be seen holds it, and a gap may hide what does."},
		{"controller-stalled", "Nothing holds it, so the controller manager or the API server has not acted."},
	},
	Run: func(p *Pass) {
		tracer := &tracer{Pass: p, traced: map[*graph.Object][]cause{}, waiting: map[*graph.Object]bool{}}
		for _, o := range p.Seen.Objects() {
			if o.Deletion == nil || !p.judges(o) || !p.overdue(o) {
				continue
			}
			if causes := slices.DeleteFunc(slices.Clone(tracer.causes(o)), p.shuttingDown); len(causes) > 0 {
				p.Report(o, stuck(o, causes))
			} else {
				p.Unsure(o)
			}
		}
	},
}

// overdue measures from deletionTimestamp, which for a Pod is the end of its grace period.
func (p *Pass) overdue(o *graph.Object) bool {
	return p.Seen.ReadAt(o).Sub(o.Deletion.Since) >= p.StuckAfter
}

// shuttingDown reports whether the cause is only a Pod that is taking the time that it was given.
func (p *Pass) shuttingDown(c cause) bool {
	return c.root.Is(graph.Pod) && c.root.Deletion != nil && !p.overdue(c.root)
}

// mayBeHarmless reports whether the deletion waits for something unseen, which may be only a Pod within its grace period.
func (c cause) mayBeHarmless() bool {
	return c.reason == "cause-unseen" && (c.root.Is(graph.Namespace) || slices.Contains(c.root.Finalizers, graph.ForegroundFinalizer))
}

func stuck(o *graph.Object, causes []cause) report.Finding {
	first := causes[0]
	finding := report.Finding{
		Reason: first.reason, Severity: report.Warning, Collector: first.collector, Remedy: first.remedy,
		Message:  "Its deletion is held by " + first.holder(o) + ".",
		Evidence: []string{fmt.Sprintf("It has been Terminating since %s.", stamp(o.Deletion.Since))},
	}
	if o.Is(graph.Namespace, graph.CRD) || first.reason == "deadlock" {
		finding.Severity = report.Error
	}
	if !slices.ContainsFunc(causes, func(c cause) bool { return !c.mayBeHarmless() }) {
		finding.Severity = report.Info
	}
	for i, c := range causes {
		if c.root != o {
			finding.Related = append(finding.Related, c.root.Ref())
		}
		if i > 0 {
			finding.Evidence = append(finding.Evidence, "It is also held by "+c.holder(o)+".")
		} else if c.path != nil {
			finding.Evidence = append(finding.Evidence, "It waits for "+c.path.String()+".")
		}
		finding.Evidence = append(finding.Evidence, c.evidence...)
	}
	for step := first.path; step != nil && step.next != nil && len(finding.Related) < maxRelated; step = step.next {
		finding.Related = append(finding.Related, step.object.Ref())
	}
	if health := graph.DetailOf[graph.Health](o); health != nil && o.Is(graph.Namespace) {
		for _, problem := range health.Problems {
			finding.Evidence = append(finding.Evidence, fmt.Sprintf("Its condition %s says: %s", problem.Type, problem.Message))
		}
	}
	return finding
}

// path is the objects that a deletion waits for, one after the other. Tails are shared, so a long chain costs little.
type path struct {
	object *graph.Object
	next   *path
	length int
}

func (p *path) String() string {
	const shown = 4
	var steps []string
	for step := p; step != nil && len(steps) < shown; step = step.next {
		steps = append(steps, step.object.String())
	}
	if p.length > shown {
		steps = append(steps, fmt.Sprintf("%d more in turn", p.length-shown))
	}
	return strings.Join(steps, ", which waits for ")
}
