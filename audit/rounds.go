package audit

import (
	"context"
	"errors"
	"slices"

	"auditor/audit/internal/check"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/memory"
	"auditor/audit/internal/policy"
	"auditor/audit/internal/prune"
	"auditor/audit/internal/source/kube"
	"auditor/report"
)

// maxRounds bounds how often the checks may send the reader back. A quiet cluster needs at most four.
const maxRounds = 6

// audit is one reading of a source, and what the checks made of it.
type audit struct {
	source   Source
	options  *Options
	checks   []*check.Check
	settings *check.Settings
	policy   *policy.Matcher
	rules    *prune.Rules
	// reader is nil for a dump.
	reader *kube.Reader
	// question is asked of each round's view, besides the checks.
	question func(*graph.View)

	view    *graph.View
	outcome *check.Outcome
	// plan is nil unless a prune was asked for.
	plan *prune.Plan
}

func perform(ctx context.Context, source Source, options *Options) (*audit, error) {
	a, err := begin(ctx, source, options)
	if err != nil {
		return nil, err
	}
	return a, a.read(ctx)
}

// begin checks the options and opens the source.
func begin(ctx context.Context, source Source, options *Options) (*audit, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	snapshot, reader, err := source.open(ctx, options)
	if err != nil {
		return nil, err
	}
	remembered, err := memory.Decode(options.Memory)
	if err != nil {
		return nil, err
	}
	a := &audit{source: source, options: options, reader: reader, question: func(*graph.View) {}}
	a.checks, _ = check.Select(options.Checks) // Validated above.
	a.settings = &check.Settings{
		Namespaces: slices.Compact(slices.Sorted(slices.Values(options.Namespaces))), Memory: remembered,
		MinAge: options.MinAge, StuckAfter: options.StuckAfter, LockStaleAfter: options.LockStaleAfter, Allowed: a.allowedToStay,
	}
	a.view = snapshot.View()
	if a.policy, err = policy.NewMatcher(options.Policy, check.Names(), snapshot.Now); err != nil {
		return nil, err
	}
	a.rules = &prune.Rules{Policy: a.policy, LockStaleAfter: options.LockStaleAfter, Sightings: remembered.Sightings}
	if p := options.Prune; p != nil {
		a.rules.After, a.rules.Max = p.After, p.Max
		if p.Vault != nil {
			a.rules.Objections, err = a.archive().Objections(ctx)
		}
	}
	return a, err
}

func (a *audit) read(ctx context.Context) error {
	if a.reader != nil {
		a.walk(ctx)
		if err := a.reader.Err(); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			return err
		}
	}
	return a.settle(ctx)
}

// walk lists every kind once. Most custom resources are needed in full only if some object has no other user, and
// they are dear to decode, so that is found out first.
func (a *audit) walk(ctx context.Context) {
	declared := func(r *graph.Resource) bool {
		return a.options.Prune != nil && r.Speaks() ||
			slices.ContainsFunc(a.checks, func(c *check.Check) bool { return slices.Contains(c.Bodies, r.GroupKind) })
	}
	never := func(*graph.Resource) bool { return false }
	if a.options.Prune != nil || !check.ReadsUsers(a.checks) {
		a.reader.Walk(ctx, never, declared)
		return
	}
	a.reader.Walk(ctx, func(r *graph.Resource) bool { return !r.Builtin }, declared)
	a.ask(slices.DeleteFunc(slices.Clone(a.checks), func(c *check.Check) bool { return c.Name != check.Unused && c.Name != check.Abandoned }))
	wants, _ := a.view.Wants()
	inFull := map[*graph.Resource]bool{}
	for _, want := range wants {
		inFull[want.Resource] = inFull[want.Resource] || want.Body
	}
	a.reader.Walk(ctx, never, func(r *graph.Resource) bool { return inFull[r] })
}

// settle asks and reads in turn, until the checks want nothing more.
func (a *audit) settle(ctx context.Context) error {
	for round := 0; !errors.Is(ctx.Err(), context.Canceled); round++ {
		a.ask(a.checks)
		wants, rediscover := a.view.Wants()
		if a.reader == nil || len(wants) == 0 && !rediscover {
			return nil
		}
		if round == maxRounds {
			a.view.GiveUp()
			return nil
		}
		a.reader.Fetch(ctx, wants, rediscover)
	}
	return context.Cause(ctx)
}

func (a *audit) ask(checks []*check.Check) {
	a.view = a.view.View()
	a.view.WaiveSecrets = a.policy.Accept(report.Gap{Resource: "secrets"}) != nil && !a.view.Sees(graph.Secret, "")
	a.outcome = check.Run(a.view, checks, a.settings)
	a.question(a.view)
	if a.options.Prune != nil {
		a.plan = a.rules.Plan(a.view, a.outcome, a.omittedFindings())
	}
}

// allowedToStay reports whether someone has said that the object is wanted, although nothing seems to use it.
func (a *audit) allowedToStay(o *graph.Object) bool {
	return o.Annotations.Has(graph.AllowAnnotation) ||
		a.policy.Covers(prune.Subject(&check.Found{Finding: report.Finding{Check: check.Unused}, Subject: o}))
}
