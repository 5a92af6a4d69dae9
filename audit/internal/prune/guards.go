package prune

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/check"
	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/lock"
	"auditor/audit/internal/reach"
)

// guardian holds what the guards look at.
type guardian struct {
	seen      *graph.Snapshot
	ask       *graph.Asker
	rules     *Rules
	deployers *deployer.Judge
	life      func() *reach.Trace
	findings  map[*graph.Object][]*check.Found
}

func (r *Rules) guardian(round graph.Round, outcome *check.Outcome) *guardian {
	findings := bySubject(outcome.Found)
	for o, unreported := range bySubject(outcome.Unreported) {
		findings[o] = append(findings[o], unreported...)
	}
	return &guardian{seen: round.Seen, ask: round.Asker, rules: r, deployers: outcome.Deployers, life: outcome.Life, findings: findings}
}

const irreplaceableGuard = "irreplaceable"

// neverPruned lists the kinds of which a manifest is not all that a deletion destroys.
var neverPruned = []schema.GroupKind{graph.Volume, graph.Claim, graph.Namespace, graph.CRD, graph.Node, graph.VolumeAttachment}

// guards lists the reasons to spare an object, which no rule overrides. Each function returns its reason, or "".
var guards = []struct {
	name   string
	spares func(*guardian, *candidate) string
}{
	{"unreviewed", (*guardian).unreviewed},
	{"allowed", (*guardian).allowed},
	{"newest", (*guardian).newest},
	{"restored", (*guardian).restored},
	{"unread", (*guardian).unread},
	{irreplaceableGuard, (*guardian).irreplaceable},
	{"marked-to-keep", (*guardian).markedToKeep},
	{"owned", (*guardian).owned},
	{"has-dependents", (*guardian).dependedOn},
	{"deployed", (*guardian).deployed},
	{"at-work", (*guardian).atWork},
	{"lock-in-use", (*guardian).lockInUse},
	{"may-be-at-work", (*guardian).mayBeAtWork},
}

// veto returns the first guard that spares the candidate, and its reason.
func (g *guardian) veto(c *candidate) (name, reason string) {
	for _, guard := range guards {
		if reason := guard.spares(g, c); reason != "" {
			return guard.name, reason
		}
	}
	return "", ""
}

// vetoFamily returns the first guard that spares the picked object, which is the last member, or else any of its dependents.
// It asks about every member, so that one round of reading settles them all.
func (g *guardian) vetoFamily(members []*candidate) (name, reason string) {
	dependents, root := members[:len(members)-1], members[len(members)-1]
	if name, reason = g.veto(root); name != "" {
		return name, reason
	}
	for _, c := range dependents {
		if guard, why := g.veto(c); guard != "" && name == "" {
			name, reason = guard, fmt.Sprintf("its dependent %s stays: %s", c.Object, why)
		}
	}
	return name, reason
}

// allowed counts expired rules too: an expiry asks for a second look, not for a deletion.
func (g *guardian) allowed(c *candidate) string {
	if c.Annotations.Has(graph.AllowAnnotation) {
		return "it has an " + graph.AllowAnnotation + " annotation"
	}
	// A dependent would go on its root's finding, so a rule that would allow that on the dependent counts too.
	inherited := &check.Found{Finding: c.finding.Finding, Subject: c.Object}
	for _, finding := range append([]*check.Found{inherited}, g.findings[c.Object]...) {
		if live, matched := g.rules.Policy.Allow(Subject(finding)); live != nil {
			return "it is allowed by the rule at " + live.Source
		} else if matched != nil {
			return fmt.Sprintf("the allow rule at %s has expired, but still blocks pruning", matched.Source)
		}
	}
	return ""
}

func (g *guardian) newest(c *candidate) string {
	if c.newest {
		return fmt.Sprintf("it is among the newest in its namespace, of which the rule at %s keeps %d", c.rule.Source, c.rule.KeepLast)
	}
	return ""
}

func (g *guardian) restored(c *candidate) string {
	if g.rules.Objections[objectionID(c.Resource.GroupKind, c.Namespace, c.Name)] {
		return "it was restored, which counts as an objection"
	}
	return ""
}

// unread makes sure of the body that the later guards look into, whichever checks ran. A ConfigMap's can be large,
// and matters only if it is a lock, so lockInUse asks for that.
func (g *guardian) unread(c *candidate) string {
	if !c.Is(graph.ConfigMap) && !g.ask.Body(c.Object) {
		return "it could not be read in full"
	}
	return ""
}

// irreplaceable spares whatever a manifest would not bring back.
func (g *guardian) irreplaceable(c *candidate) string {
	switch {
	case c.Is(neverPruned...):
		return fmt.Sprintf("a %s is never pruned", c.Resource.Kind)
	case c.Deletion != nil:
		return "it is already being deleted"
	case len(c.Finalizers) > 0:
		return "it has the finalizer " + c.Finalizers[0]
	case c.Is(graph.Pod) && !graph.DetailOf[graph.PodDetail](c.Object).Finished():
		return "a Pod that has not finished is never pruned"
	case c.Is(graph.Service) && graph.DetailOf[graph.Selecting](c.Object).LoadBalancer:
		return "a LoadBalancer is never pruned"
	}
	return ""
}

func (g *guardian) markedToKeep(c *candidate) string {
	known := g.rules.Facts
	for _, list := range []facts.List{known.KeepMarks, known.Platform, known.ReadByName, known.LookAlikes} {
		if entry := list.Match(c.Object); entry != nil {
			return "it is exempt: " + entry.Reason
		}
	}
	return ""
}

// owned lets an object go whose owners are gone, go right after it, or have replaced it.
func (g *guardian) owned(c *candidate) string {
	for _, owner := range g.ask.Owners(c.Object) {
		done := owner.State == graph.Live && (c.root != nil && c.family[owner.Object] || reach.Replaced(c.Object, owner.Object))
		if !done && !owner.State.Dangling() {
			return fmt.Sprintf("its owner %s %s is not known to be gone", owner.Kind, owner.Name)
		}
	}
	return ""
}

func (g *guardian) dependedOn(c *candidate) string {
	for _, dependent := range g.seen.Dependents(c.Object) {
		if !c.family[dependent] {
			return fmt.Sprintf("it owns %s, and only a rule with withDependents takes both", dependent)
		}
	}
	if c.Is(graph.Service) && !c.family[g.seen.Get(graph.Endpoints, c.Namespace, c.Name)] &&
		g.ask.Exists(graph.Endpoints, c.Namespace, c.Name, c.Object) != graph.No {
		return "its Endpoints would be deleted with it, and only a rule with withDependents takes both"
	}
	return ""
}

// atWork spares what tracing finds alive or cannot judge, and what something alive has the name of.
func (g *guardian) atWork(c *candidate) string {
	life := g.life()
	switch life.NeededAsRead(c.Object) {
	case graph.Yes:
		return life.Why(c.Object)
	case graph.Unknown:
		return "something that could not be read may use it"
	default:
	}
	if by := life.Mentioner(c.Object); by != nil {
		return fmt.Sprintf("it may be used by %s, which mentions its name", by)
	}
	return ""
}

// mayBeAtWork spares what tracing only takes to be alive, such as a custom resource or a quota, unless a finding shows
// that what it was for is gone. That an object is abandoned or broken does not.
func (g *guardian) mayBeAtWork(c *candidate) string {
	foundBy := func(checks ...string) bool {
		return slices.ContainsFunc(g.findings[c.Object], func(found *check.Found) bool { return slices.Contains(checks, found.Check) })
	}
	systemState := c.Namespace == metav1.NamespaceSystem && c.Is(graph.ConfigMap, graph.Secret)
	switch {
	case c.Is(graph.Lease, graph.Endpoints), c.IsLock(): // Its renewals decide.
	case c.root != nil:
		return g.life().MayWork(c.Object)
	case systemState && foundBy(check.Abandoned, check.StaleLeaderLock): // These show whose it was, and so that it is not the platform's.
	case !foundBy(check.DanglingOwner, check.Orphan):
		return g.life().Assumed(c.Object)
	}
	return ""
}

// followsSelector reports whether the candidate is the Endpoints object that Kubernetes derives from a Service in its family.
func (g *guardian) followsSelector(c *candidate) bool {
	service := g.seen.Get(graph.Service, c.Namespace, c.Name)
	detail := graph.DetailOf[graph.Selecting](service)
	foreign := func(annotation graph.Pair) bool {
		return !strings.HasPrefix(annotation.Key, "endpoints.kubernetes.io/")
	}
	return c.Is(graph.Endpoints) && c.family[service] && detail != nil && detail.Selector != nil &&
		!slices.ContainsFunc(c.Annotations, foreign)
}

// deployed lets only a rule from the config take what a deployer has marked, and only if that deployer has left it.
func (g *guardian) deployed(c *candidate) string {
	if g.followsSelector(c) {
		return ""
	}
	state := deployer.Unmarked
	if ref, controlled := c.Controller(); !controlled || g.seen.ByUID(ref.UID) == nil { // Otherwise its marks are its owner's.
		state = g.deployers.Verdict(c.Object).State
	}
	switch {
	case state == deployer.Unknown || state == deployer.Elsewhere:
		return "its deployer could not be asked"
	case state == deployer.Wanted || g.deployers.Lists(c.Object) != graph.No || g.deployers.InRelease(c.Object) != graph.No:
		return "a deployer still wants it, or may"
	case c.rule == nil && (g.deployers.Marked(c.Object) || state != deployer.Unmarked):
		return "it has a deployer's mark, so only a rule in the config can prune it"
	}
	return ""
}

// lockInUse applies to anything that could be a lock, whichever check found it.
func (g *guardian) lockInUse(c *candidate) string {
	foundStale := c.root == nil && c.finding.Check == check.StaleLeaderLock
	if g.followsSelector(c) || !c.Is(graph.Lease, graph.Endpoints) && !c.Annotations.Has(graph.LeaderAnnotation) && !foundStale {
		return ""
	}
	if lock.Empty(g.ask, g.rules.Facts, c.Object) != graph.Yes {
		return "it holds more than a lock, or has a Service of its name"
	}
	for _, annotation := range c.Annotations {
		if annotation.Key != graph.LeaderAnnotation {
			return "it has the annotation " + annotation.Key + ", which may be state"
		}
	}
	record := lock.Of(c.Object)
	switch {
	case record == nil:
		return ""
	case !record.Timed():
		return "its record has no times, so it may be a held mutex"
	case !record.StaleAt(g.seen.Now, g.rules.LockStaleAfter):
		return "it is a lock that has not been stale for long enough"
	}
	if holders := slices.Concat(lock.Holders(g.seen, record), lock.HostHolders(g.seen, c.Object, record)); len(holders) > 0 {
		return fmt.Sprintf("its holder may be %s", holders[0])
	}
	return ""
}
