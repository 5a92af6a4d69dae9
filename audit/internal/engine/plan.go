package engine

import (
	"context"
	"fmt"
	"slices"

	"auditor/audit/internal/check"
	"auditor/audit/internal/prune"
	"auditor/report"
)

// Choice is what a person has picked from a report, by ID.
type Choice struct{ Findings, Causes []string }

// preparePlan tells the rules what kind of plan is wanted, if any.
func (a *Audit) preparePlan(ctx context.Context) (err error) {
	p := a.config.Prune
	if p == nil {
		return nil
	}
	a.rules.After, a.rules.Max = p.After, p.Max
	if p.Choice != nil {
		a.rules.Chosen = map[string]bool{}
	}
	if p.Reviewed != nil {
		_, uid := a.identity()
		if err := p.Reviewed.CheckCluster(uid); err != nil {
			return err
		}
		a.rules.Reviewed = prune.NewReview(p.Reviewed)
		a.settings.Reviewed = a.rules.Reviewed.Has
	}
	if p.Vault != nil {
		a.rules.Objections, err = a.archive().Objections(ctx)
	}
	return err
}

// planChoice plans once the findings are final, since only they say what belongs to a cause.
func (a *Audit) planChoice(ctx context.Context) error {
	if a.rules.Chosen == nil {
		return nil
	}
	const hint = "IDs are in `auditor run -o json`, with the same flags"
	r, choice := a.Report(), a.config.Prune.Choice
	for _, id := range choice.Findings {
		if !slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.ID == id }) {
			return fmt.Errorf("this audit has no finding %q: it may be resolved, too young, or behind a gap; %s", id, hint)
		}
		a.rules.Chosen[id] = true
	}
	for _, id := range choice.Causes {
		i := slices.IndexFunc(r.Causes, func(c report.Cause) bool { return c.ID == id })
		if i < 0 {
			return fmt.Errorf("this audit has no cause %q: it may be resolved, too young, or behind a gap; %s", id, hint)
		}
		for _, finding := range r.Causes[i].Findings {
			a.rules.Chosen[finding] = true
		}
	}
	return a.settle(ctx)
}

// PlanFile returns the plan for review, and what it leaves out. No rule can name a claim or a namespace, so without a
// choice every finding of that sort is a manual step.
func (a *Audit) PlanFile() (*prune.File, []report.Action) {
	name, uid := a.identity()
	return a.Plan.File(prune.FileCluster{Name: name, UID: uid}, a.outcome.Found, func(found *check.Found) bool {
		return a.allowance(found) == nil && (a.rules.Chosen == nil || a.rules.Chosen[found.ID])
	})
}
