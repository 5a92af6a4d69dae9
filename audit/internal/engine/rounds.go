package engine

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"auditor/audit/internal/check"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/reach"
	"auditor/report"
)

// maxRounds bounds how often the checks may send the reader back. A quiet cluster needs at most four.
const maxRounds = 6

func (a *Audit) read(ctx context.Context) error {
	if a.reader != nil {
		a.walk(ctx)
		if err := a.reader.Err(); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			return err
		}
	}
	if err := a.readAuditLog(ctx); err != nil {
		return err
	}
	return a.settle(ctx)
}

// walk lists every kind once, in the order that spares most second lists.
func (a *Audit) walk(ctx context.Context) {
	tracing := slices.DeleteFunc(slices.Clone(a.running), func(c *check.Check) bool { return !c.Needs.Liveness })
	statuses := len(a.settings.Namespaces) == 0 && slices.ContainsFunc(a.running, func(c *check.Check) bool { return c.Needs.Statuses })
	declared := func(r *graph.Resource) bool {
		return (a.config.Prune != nil || statuses && !r.Builtin) && r.CanName() ||
			(a.config.Prune != nil || len(tracing) > 0) && slices.Contains(reach.Bodies, r.GroupKind) ||
			len(tracing) > 0 && a.config.Catalog.Facts.Reading(r) != nil ||
			slices.ContainsFunc(a.running, func(c *check.Check) bool { return c.AlwaysReads(r) })
	}
	never := func(*graph.Resource) bool { return false }
	custom := func(r *graph.Resource) bool { return !r.Builtin }
	// Nothing is unused until the workloads have been listed after it. If they come last, one list of them is enough.
	podMaker := func(r *graph.Resource) bool { return slices.Contains(graph.PodMakers, r.GroupKind) }
	switch {
	case a.config.Prune != nil: // It does list them twice.
		a.reader.Walk(ctx, never, declared)
	case statuses:
		a.reader.Walk(ctx, podMaker, declared)
		a.reader.Fetch(ctx, a.reader.Unread(never, declared), false)
	case len(tracing) > 0: // Most custom resources are needed in full only if some object looks dead.
		a.reader.Walk(ctx, func(r *graph.Resource) bool { return custom(r) || podMaker(r) }, declared)
		a.reader.Fetch(ctx, a.reader.Unread(custom, declared), false)
		a.ask(tracing)
		a.fetchUnread(ctx, declared)
	default: // Pods and ReplicaSets are needed in full only to tell who uses a reported object.
		a.reader.Walk(ctx, func(r *graph.Resource) bool { return r.GroupKind == graph.Pod || r.GroupKind == graph.ReplicaSet }, declared)
		a.ask(a.running)
		a.fetchUnread(ctx, declared)
	}
}

// fetchUnread lists the deferred kinds, with the bodies that the last round wanted. Its other wants wait, since a dependent
// that is listed again beside its owner's first list would not have outlived that owner.
func (a *Audit) fetchUnread(ctx context.Context, declared func(*graph.Resource) bool) {
	wants, _ := a.round.Wants()
	wants = slices.DeleteFunc(wants, func(want graph.Want) bool { return !want.Resource.Unread() })
	inFull := wantedInFull(a.seen, wants)
	unread := a.reader.Unread(func(*graph.Resource) bool { return false }, func(r *graph.Resource) bool { return inFull[r] || declared(r) })
	a.reader.Fetch(ctx, append(wants, unread...), false)
}

// wantedInFull returns the kinds whose bodies are wanted everywhere, or in most namespaces.
func wantedInFull(seen *graph.Snapshot, wants []graph.Want) map[*graph.Resource]bool {
	inFull, namespaces := map[*graph.Resource]bool{}, map[*graph.Resource]int{}
	all := seen.Resource(graph.Namespace)
	for _, want := range wants {
		if want.Body && want.Scope == (graph.Scope{Namespace: want.Namespace}) {
			namespaces[want.Resource]++
			inFull[want.Resource] = inFull[want.Resource] || want.Namespace == "" || all != nil && 2*namespaces[want.Resource] > all.Len()
		}
	}
	return inFull
}

// settle asks and reads in turn, until the checks want nothing more.
func (a *Audit) settle(ctx context.Context) error {
	defer a.limitChecks(ctx)()
	for round := 0; !errors.Is(ctx.Err(), context.Canceled); round++ {
		a.ask(a.running)
		wants, rediscover := a.round.Wants()
		if errors.Is(ctx.Err(), context.Canceled) {
			break
		}
		if a.reader == nil || len(wants) == 0 && !rediscover {
			return nil
		}
		if round == maxRounds || a.settings.OutOfTime() {
			a.round.GiveUp()
			return nil
		}
		a.reader.Fetch(ctx, wants, rediscover)
	}
	return context.Cause(ctx)
}

// limitChecks stops the checks when ctx is cancelled, or a little after its deadline: what was read in time is still worth judging.
func (a *Audit) limitChecks(ctx context.Context) (release func() bool) {
	late := new(atomic.Bool)
	a.settings.OutOfTime = late.Load
	return context.AfterFunc(ctx, func() {
		grace := time.Since(a.began) / 10
		if errors.Is(ctx.Err(), context.Canceled) {
			grace = 0
		}
		time.AfterFunc(grace, func() { late.Store(true) })
	})
}

// ask runs one round.
func (a *Audit) ask(checks []*check.Check) {
	a.round, a.outcome = graph.NewRound(a.seen), nil // Two rounds' findings need not be held at once.
	a.round.WaiveSecrets = a.policy.Accept(report.Gap{Resource: "secrets"}) != nil && !a.seen.Covers(graph.Secret, "")
	a.outcome = check.Run(a.round.Asker, a.config.Catalog.Facts, checks, a.selected, a.settings)
	a.rules.Guards(a.round, a.outcome).ReviewRemedies()
	a.question(a.round.Asker)
	if a.config.Prune == nil {
		a.waits = a.rules.Watch(a.round, a.outcome)
		return
	}
	a.Plan = a.rules.Plan(a.round, a.outcome)
	a.waits = a.Plan.Waits
}
