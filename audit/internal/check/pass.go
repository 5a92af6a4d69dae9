package check

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
	"auditor/audit/internal/memory"
	"auditor/audit/internal/reach"
	"auditor/report"
)

const (
	// maxRelated bounds the objects that one finding names, so that a report stays linear in the cluster's size.
	maxRelated = 10
	maxChain   = 8
)

// Settings are what a user can tell the checks.
type Settings struct {
	// Namespaces narrows the objects that are judged. Empty means all.
	Namespaces     []string
	MinAge         time.Duration
	StuckAfter     time.Duration
	LockStaleAfter time.Duration
	Memory         memory.Memory
	// Allowed reports whether a user has said that the object is wanted.
	Allowed func(*graph.Object) bool
}

// InScope reports whether objects at home in the namespace ("" for cluster-scoped ones) are judged.
func (s *Settings) InScope(home string) bool {
	return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, home)
}

// Found is a finding, with the record of its object.
type Found struct {
	report.Finding
	Subject *graph.Object
}

// Outcome is what one round of checks came to.
type Outcome struct {
	Found   []Found
	Notices []report.Notice
	// Young holds the objects that would be findings but for their age.
	Young map[*graph.Object]bool

	// Life traces what is alive when it is first called.
	Life func() *reach.Trace

	undecided map[verdictKey]bool
	// explained holds the objects that some finding accounts for (true), or might have (false).
	explained map[*graph.Object]bool
}

type verdictKey struct {
	check  string
	object *graph.Object
}

// Undecided reports whether a check could neither clear the object nor report it.
func (o *Outcome) Undecided(check string, object *graph.Object) bool {
	return o.undecided[verdictKey{check, object}]
}

// Pass is what a check works with.
type Pass struct {
	*graph.View
	*Settings
	deployers *deployer.Judge
	checks    []*Check
	check     *Check
	outcome   *Outcome
}

// Run runs the checks once. The outcome is final only if the view has no wants afterwards.
func Run(view *graph.View, checks []*Check, settings *Settings) *Outcome {
	outcome := &Outcome{Young: map[*graph.Object]bool{}, undecided: map[verdictKey]bool{}, explained: map[*graph.Object]bool{}}
	pass := &Pass{View: view, Settings: settings, deployers: deployer.NewJudge(view), checks: checks, outcome: outcome}
	outcome.Life = sync.OnceValue(func() *reach.Trace {
		return reach.New(view, pass.deployers, reach.Options{LockStaleAfter: settings.LockStaleAfter, Allowed: settings.Allowed})
	})
	for _, pass.check = range checks {
		pass.check.Run(pass)
	}
	return outcome
}

func (p *Pass) life() *reach.Trace { return p.outcome.Life() }

// Subjects yields the objects to judge, of the given kinds or else of all. One that is being deleted is
// stuck-deletion's alone.
func (p *Pass) Subjects(kinds ...schema.GroupKind) iter.Seq[*graph.Object] {
	objects := slices.Values(p.Objects())
	if len(kinds) > 0 {
		objects = p.Each(kinds...)
	}
	return func(yield func(*graph.Object) bool) {
		for o := range objects {
			switch {
			case o.Deletion != nil || !p.judges(o):
			case p.Live && o.Created > p.Now.Unix() && p.young(o): // Each look at a busy cluster brings more of these.
				p.Unsure(o)
			case !yield(o):
				return
			}
		}
	}
}

func (p *Pass) judges(o *graph.Object) bool {
	home := o.Namespace
	if home == "" && o.Is(graph.Namespace) {
		home = o.Name
	}
	return !o.Resource.Virtual && p.InScope(home)
}

// Report records a finding, unless its object is too young or has not yet been seen twice.
func (p *Pass) Report(o *graph.Object, finding report.Finding) {
	switch {
	case known.Own(o):
	case p.young(o):
		p.TooYoung(o)
	case !p.Settled(o):
		p.Unsure(o)
	default:
		finding.Check, finding.Object, finding.Chain = p.check.Name, o.Ref(), p.Chain(o, maxChain)
		finding.ID = findingID(p.check.Name, o)
		finding.Status, finding.FirstSeen = report.New, p.Now
		finding.Related = slices.Compact(finding.Related[:min(len(finding.Related), maxRelated)])
		p.outcome.Found = append(p.outcome.Found, Found{finding, o})
		p.explain(o)
	}
}

func (p *Pass) young(o *graph.Object) bool {
	return o.Created != 0 && p.Now.Sub(time.Unix(o.Created, 0)) < p.MinAge
}

// explain notes that a finding accounts for the object, so that it is not also called unused.
func (p *Pass) explain(o *graph.Object) { p.outcome.explained[o] = true }

// Unsure records that something unread stands between the object and a verdict. An earlier finding on it is then
// not resolved.
func (p *Pass) Unsure(o *graph.Object) {
	p.outcome.undecided[verdictKey{p.check.Name, o}] = true
	if !p.outcome.explained[o] {
		p.outcome.explained[o] = false
	}
}

// TooYoung records a fault that a controller may be about to mend.
func (p *Pass) TooYoung(o *graph.Object) {
	p.outcome.Young[o] = true
	p.Unsure(o)
}

// Holds passes an answer through, and records an unknown one with [Pass.Unsure].
func (p *Pass) Holds(o *graph.Object, answer, wanted graph.Answer) bool {
	if answer == graph.Unknown {
		p.Unsure(o)
	}
	return answer == wanted
}

// Knows passes on whether something could be read, and records with [Pass.Unsure] if it could not.
func (p *Pass) Knows(o *graph.Object, read ...bool) bool {
	if slices.Contains(read, false) {
		p.Unsure(o)
		return false
	}
	return true
}

// Notice records a notice once.
func (p *Pass) Notice(notice report.Notice) {
	if !slices.Contains(p.outcome.Notices, notice) {
		p.outcome.Notices = append(p.outcome.Notices, notice)
	}
}

// users returns who refers to the object, if the checks of this run read that. It depends on nothing that is
// fetched on demand, so that every source gives the same words.
func (p *Pass) users(o *graph.Object) []graph.User {
	if !ReadsUsers(p.checks) {
		return nil
	}
	users := p.Referrers(o)
	refers := map[string]bool{}
	for _, user := range users {
		refers[user.UID] = true
	}
	// A workload speaks for what it made, unless only a rollback revision or an injected sidecar has the reference.
	return slices.DeleteFunc(users, func(user graph.User) bool {
		ref, _ := user.Controller()
		return user.MadeByWorkload() && refers[ref.UID]
	})
}

// findingID leaves out the UID and the API version, so that it survives a redeployment and an upgrade.
func findingID(check string, o *graph.Object) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{check, o.Resource.Group, o.Resource.Kind, o.Namespace, o.Name}, "\x00")))
	return hex.EncodeToString(sum[:8])
}
