package reach

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/memory"
	"auditor/audit/internal/phrase"
	"auditor/internal/words"
)

// remembered returns what earlier runs saw of the kind's controller. It is zero if they saw none.
func (s *Survey) remembered(r *graph.Resource) memory.Operated {
	if crd := s.seen.Get(graph.CRD, "", r.Name()); crd != nil && crd.UID != "" {
		return s.options.Operated[crd.UID]
	}
	return memory.Operated{}
}

// lostItsWorkload reports whether an earlier run saw the idle account operate a kind, and notes that as the evidence.
func (e *evidence) lostItsWorkload(operator *Operator) bool {
	a := operator.account
	if a.object == nil || a.name != defaultAccount && e.facts.Platform.Match(a.object) != nil {
		return false
	}
	for _, r := range e.kindsOf(a) {
		if past := e.remembered(r); slices.Contains(past.Accounts, a.String()) {
			operator.Inferred, operator.Evidence = true, sawItRun(past)
			return true
		}
	}
	return false
}

// goneSince is zero unless an earlier run found the account's operator gone. Only what happens later can reverse that.
func (s *Survey) goneSince(a *account) time.Time {
	for _, r := range s.kindsOf(a) {
		if past := s.remembered(r); past.GoneWith != "" && slices.Contains(past.Accounts, a.String()) {
			return past.Seen
		}
	}
	return time.Time{}
}

func sawItRun(past memory.Operated) string {
	if len(past.Accounts) == 0 {
		return fmt.Sprintf("Inferred: a run at %s found that its operator was removed, "+
			"and nothing has been given RBAC permissions for its kinds since.", phrase.Time(past.Seen))
	}
	return fmt.Sprintf("Inferred: an earlier run saw its controller's ServiceAccount, %s. No workload has been seen to run as that "+
		"ServiceAccount after %s, and nothing else has been given RBAC permissions for its kinds since.",
		words.Some(past.Accounts, 3), phrase.Time(past.Seen))
}

// goneSinceEarlierRun returns a key that the kinds of one operator share, and the evidence, or no key.
func (e *evidence) goneSinceEarlierRun(x *operators, r *graph.Resource) (key, evidence string) {
	past := e.remembered(r)
	if past.Seen.IsZero() || len(except(e.holders(x, r), past.Clients)) > 0 || e.unexplainedAdmin(past.Seen.Unix()+installSeconds) != nil {
		return "", ""
	}
	return cmp.Or(past.GoneWith, strings.Join(past.Accounts, " ")), sawItRun(past)
}

// except removes the others from the names.
func except(names, others []string) []string {
	return slices.DeleteFunc(names, sets.New(others...).Has)
}

// Operated returns what the next run must remember of each custom kind's controller. It asks for nothing more to be read.
// A verdict is kept too, since a clean-up removes the parts that proved it.
func (s *Survey) Operated() map[string]memory.Operated {
	x := s.operators()
	if x.unseen || slices.ContainsFunc(append(slices.Clone(graph.PodMakers), graph.CRD), func(kind schema.GroupKind) bool {
		return !s.seen.Covers(kind, "")
	}) {
		return s.options.Operated
	}
	next := map[string]memory.Operated{}
	for crd := range s.seen.Each(graph.CRD) {
		r := s.seen.Defined(crd)
		if r == nil || crd.UID == "" {
			continue
		}
		now := s.options.Operated[crd.UID]
		switch operator, accounts := x.byKind[r], s.controllerAccounts(r); {
		case operator != nil && operator.confirmed == graph.Yes && !operator.LatelyActive && now.GoneWith == "":
			now.GoneWith = slices.Min(append(slices.Clone(operator.Groups), r.Group))
			now.Seen, now.Clients = cmp.Or(now.Seen, s.seen.Now), s.holders(x, r)
			// Once its lock or its webhook is cleaned up, an idle account looks like that of a controller outside the cluster.
			if a := operator.account; a != nil && a.object != nil && !slices.Contains(now.Accounts, a.String()) {
				now.Accounts = append(slices.Clone(now.Accounts), a.String())
			}
		case operator != nil:
		case len(accounts) > 0:
			now = memory.Operated{Accounts: accounts, Clients: except(s.holders(x, r), accounts), Seen: s.seen.Now}
		case now.GoneWith != "" && x.keeper(r).State != ControllerUnknown: // It has come back, out of sight.
			continue
		}
		if !now.Seen.IsZero() {
			next[crd.UID] = now
		}
	}
	return next
}

// findControllerAccounts names the running accounts that may write the kind's status, else those granted most of its API group.
func (s *Survey) findControllerAccounts(r *graph.Resource) (names []string) {
	definitions, best := s.definitions()[r.Group], 0
	for _, a := range s.access().byGroup[r.Group] {
		if !a.running() || a.workload.Is(graph.Job, graph.Pod) || !a.mayUse(r) {
			continue
		}
		granted, score := s.grantedKinds(accountGroup{a, r.Group}), 0
		switch {
		case a.may(func(g graph.Grant) bool { return covers(g, r) && g.Writes && (controls(g) || g.Resource == "*") }):
			score = math.MaxInt
		case 2*granted <= len(definitions):
		case a.may(func(g graph.Grant) bool { return covers(g, r) && g.Writes }):
			score = len(definitions) + granted
		case len(a.groups) == 1 || a.namedAfter(r.Group): // A monitor reads many groups, and operates none.
			score = granted
		}
		if score > best {
			names, best = nil, score
		}
		if score > 0 && score == best {
			names = append(names, a.String())
		}
	}
	slices.Sort(names)
	return names
}

type accountGroup struct {
	*account
	group string
}

func (s *Survey) countGrantedKinds(of accountGroup) (granted int) {
	for _, crd := range s.definitions()[of.group] {
		if r := s.seen.Defined(crd); r != nil && of.mayUse(r) {
			granted++
		}
	}
	return granted
}
