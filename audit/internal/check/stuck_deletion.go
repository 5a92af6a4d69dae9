package check

import (
	"cmp"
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
		{"finalizer", "A finalizer has not been removed, and no controller for it was seen to run."},
		{"controller-blocked", "A finalizer's controller runs, and has not finished."},
		{"missing-reference", "A finalizer's controller needs something that is gone, such as a provider's config or an AppProject."},
		{"in-use", "A finalizer waits for what still uses the object."},
		{"drain-blocked", "A Node cannot be drained, because of a disruption budget or a Pod that may not be evicted."},
		{"unconfirmed", "An Application waits for someone to confirm its deletion."},
		{"webhook-refuses", "An admission webhook refuses a deletion, or the removal of a finalizer."},
		{"conversion-down", "Objects cannot be read in order to be deleted, because their conversion webhook is down."},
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
		tracer := newTracer(p)
		for _, o := range p.Seen.Objects() {
			if o.Deletion == nil || !p.judges(o) || !p.overdue(o) {
				continue
			}
			if holds := slices.DeleteFunc(slices.Clone(tracer.holds(o)), p.shuttingDown); len(holds) > 0 {
				root := tracer.root(o, holds)
				p.ReportWithRoot(o, stuck(o, holds, root.AtStake), root)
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

// shuttingDown reports whether the hold is only a Pod that is taking the time that it was given.
func (p *Pass) shuttingDown(h hold) bool {
	return h.root.Is(graph.Pod) && h.root.Deletion != nil && !p.overdue(h.root)
}

// mayBeHarmless reports whether the deletion waits for something unseen, which may be only a Pod within its grace period.
func (h hold) mayBeHarmless() bool {
	return h.reason == "cause-unseen" && (h.root.Is(graph.Namespace) || slices.Contains(h.root.Finalizers, graph.ForegroundFinalizer))
}

func stuck(o *graph.Object, holds []hold, atStake []*graph.Object) report.Finding {
	first := holds[0]
	finding := report.Finding{
		Reason: first.reason, Severity: report.Warning, Collector: first.collector, Remedy: first.remedy,
		Message:  "Its deletion is held by " + first.holder(o) + ".",
		Evidence: []string{fmt.Sprintf("It has been Terminating since %s.", stamp(o.Deletion.Since))},
	}
	if o.Is(graph.Namespace, graph.CRD) || first.reason == "deadlock" {
		finding.Severity = report.Error
	}
	if !slices.ContainsFunc(holds, func(h hold) bool { return !h.mayBeHarmless() }) {
		finding.Severity = report.Info
	}
	for i, h := range holds {
		if h.root != o {
			finding.Related = append(finding.Related, h.root.Ref())
		}
		finding.Related = append(finding.Related, h.related...)
		if i > 0 {
			finding.Evidence = append(finding.Evidence, "It is also held by "+h.holder(o)+".")
		} else if h.path != nil {
			finding.Evidence = append(finding.Evidence, "It waits for "+h.path.String()+".")
		}
		finding.Evidence = append(finding.Evidence, h.evidence...)
	}
	for step := first.path; step != nil && step.next != nil && len(finding.Related) < maxRelated; step = step.next {
		finding.Related = append(finding.Related, step.object.Ref())
	}
	if health := graph.DetailOf[graph.Health](o); health != nil && o.Is(graph.Namespace) {
		for _, problem := range health.Problems {
			finding.Evidence = append(finding.Evidence, fmt.Sprintf("Its condition %s says: %s", problem.Type, problem.Message))
		}
	}
	if len(atStake) > 0 {
		finding.Evidence = append(finding.Evidence, "Once the deletion finishes, it takes "+sample(atStake)+".")
	}
	return finding
}

// root makes one cause of a deletion and all that it waits for. The head of a chain has the most objects, and so speaks for it.
func (t *tracer) root(o *graph.Object, holds []hold) Root {
	root := Root{Objects: slices.Clone(t.awaited[o]), AtStake: t.atStake(o)}
	var held []string
	var first, then []report.Step
	for _, h := range holds {
		root.Key = cmp.Or(root.Key, h.key)
		root.Objects, held = append(root.Objects, h.root), append(held, h.holder(o))
		for step, n := h.path, 0; step != nil && n < maxChain; step, n = step.next, n+1 {
			root.Objects = append(root.Objects, step.object)
		}
		steps := h.steps
		if steps == nil {
			steps = []report.Step{{Summary: h.remedy.Summary, Command: h.remedy.Command}}
		}
		if h.inTheWay {
			first = append(first, steps...)
		} else {
			then = append(then, steps...)
		}
	}
	for _, step := range slices.Concat(first, then) {
		if !slices.Contains(root.Steps, step) {
			root.Steps = append(root.Steps, step)
		}
	}
	if len(holds) == maxHolds {
		root.Steps = append(root.Steps, report.Step{Summary: "Audit again, since more may hold it than is listed here."})
	}
	root.Objects = graph.Sorted(append(root.Objects, o))
	root.Summary = fmt.Sprintf("The deletion of %s is held by %s", o, held[0])
	if len(held) > 1 {
		root.Summary += ", and by " + held[1]
	}
	if len(held) > 2 {
		root.Summary += ", and by more"
	}
	root.Summary += "."
	return root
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
