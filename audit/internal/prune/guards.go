package prune

import (
	"fmt"
	"slices"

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
}

// guards lists the reasons to spare an object, which no rule overrides. Each function returns its reason, or "".
var guards = []struct {
	name   string
	spares func(*guardian, *candidate) string
}{
	{"allowed", func(g *guardian, c *candidate) string { return g.rules.allowed(c) }},
	{"restored", (*guardian).restored},
	{"unread", (*guardian).unread},
	{"irreplaceable", (*guardian).irreplaceable},
	{"marked-to-keep", (*guardian).markedToKeep},
	{"owned", (*guardian).owned},
	{"has-dependents", (*guardian).dependedOn},
	{"deployed", (*guardian).deployed},
	{"at-work", (*guardian).atWork},
	{"lock-in-use", (*guardian).lockInUse},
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

// allowed counts expired rules too: an expiry asks for a second look, not for a deletion.
func (r *Rules) allowed(c *candidate) string {
	if c.Annotations.Has(graph.AllowAnnotation) {
		return "it has an " + graph.AllowAnnotation + " annotation"
	}
	for _, finding := range c.findings {
		if live, matched := r.Policy.Allow(Subject(finding)); live != nil {
			return "it is allowed by the rule at " + live.Source
		} else if matched != nil {
			return fmt.Sprintf("the allow rule at %s has expired, but still blocks pruning", matched.Source)
		}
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
	case c.Is(graph.Volume, graph.Claim, graph.Namespace, graph.CRD, graph.Node, graph.VolumeAttachment):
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

func (g *guardian) owned(c *candidate) string {
	for _, owner := range g.ask.Owners(c.Object) {
		if !owner.State.Dangling() {
			return fmt.Sprintf("its owner %s %s is not known to be gone", owner.Kind, owner.Name)
		}
	}
	return ""
}

func (g *guardian) dependedOn(c *candidate) string {
	if dependents := g.seen.Dependents(c.Object); len(dependents) > 0 {
		return fmt.Sprintf("it owns %s", dependents[0])
	}
	if c.Is(graph.Service) && g.ask.Exists(graph.Endpoints, c.Namespace, c.Name, c.Object) != graph.No {
		return "its Endpoints would be deleted with it"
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

// deployed lets only a rule from the config take what a deployer has marked, and only if that deployer has left it.
func (g *guardian) deployed(c *candidate) string {
	switch state := g.deployers.Verdict(c.Object).State; {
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
	if !c.Is(graph.Lease, graph.Endpoints) && !c.Annotations.Has(graph.LeaderAnnotation) && c.finding.Check != check.StaleLeaderLock {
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
