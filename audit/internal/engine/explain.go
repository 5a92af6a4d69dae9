package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"auditor/audit/internal/forecast"
	"auditor/audit/internal/graph"
	"auditor/internal/spelling"
	"auditor/report"
)

// Target names an object. Its kind is in any spelling.
type Target struct{ Kind, Namespace, Name string }

// Explain audits the target's namespace, and forecasts the target's deletion under each cascade.
func Explain(ctx context.Context, source Source, config Config, target Target, cascades []forecast.Cascade) (*report.Explanation, error) {
	a, err := begin(ctx, source, config)
	if err != nil {
		return nil, err
	}
	if a.reader != nil { // No second read confirms a forecast, so the first must be current.
		a.reader.Cached = false
	}
	resources, err := a.resourcesFor(target.Kind)
	if err != nil {
		return nil, err
	}
	if !resources[0].Namespaced || len(resources) > 1 {
		a.settings.Namespaces = nil
	}
	a.question = func(ask *graph.Asker) {
		ask.SeesAll(true)
		for _, r := range resources {
			ask.Listed(r.GroupKind, target.Namespace)
			if o := r.Get(target.Namespace, target.Name); o != nil {
				a.outcome.Life().Alive(o)
			}
		}
	}
	if err := a.read(ctx); err != nil {
		return nil, err
	}
	o, err := a.find(resources, target)
	if err != nil {
		return nil, err
	}
	return a.explanation(o, cascades), nil
}

// resourcesFor returns the kinds that a spelling may mean, built-in ones first.
func (a *Audit) resourcesFor(kind string) ([]*graph.Resource, error) {
	var resources []*graph.Resource
	var valid []string
	for _, r := range a.seen.Resources() {
		if valid = append(valid, strings.ToLower(r.Kind)); r.Spelling().Answers(kind) {
			resources = append(resources, r)
		}
	}
	if len(resources) > 0 {
		return resources, nil
	}
	if groups := a.seen.Undiscovered(); len(groups) > 0 {
		return nil, fmt.Errorf("no kind %q was found, but it may be in an API group that does not answer: %s", kind, strings.Join(groups, ", "))
	}
	if nearest, found := spelling.Nearest(strings.ToLower(kind), valid); found {
		return nil, fmt.Errorf("there is no kind %q; did you mean %q?", kind, nearest)
	}
	return nil, fmt.Errorf("there is no kind %q", kind)
}

func (a *Audit) find(resources []*graph.Resource, target Target) (*graph.Object, error) {
	for _, r := range resources {
		if o := r.Get(target.Namespace, target.Name); o != nil {
			return o, nil
		}
	}
	r := resources[0]
	for _, gap := range a.round.Gaps() {
		if gap.Resource == r.Name() && (gap.Namespace == "" || gap.Namespace == target.Namespace) {
			return nil, fmt.Errorf("list %s: %s", r.Name(), gap.Cause)
		}
	}
	if !r.Namespaced {
		return nil, fmt.Errorf("there is no %s %s", r.Kind, target.Name)
	}
	hint := ""
	if namesakes := a.seen.Named(r.GroupKind, target.Name); len(namesakes) > 0 {
		hint = "; try -n " + namesakes[0].Namespace
	}
	return nil, fmt.Errorf("there is no %s %s in namespace %s%s", r.Kind, target.Name, target.Namespace, hint)
}

func (a *Audit) explanation(o *graph.Object, cascades []forecast.Cascade) *report.Explanation {
	s := a.seen
	e := &report.Explanation{
		SchemaVersion: report.SchemaVersion, Object: o.Ref(), Liveness: a.outcome.Life().Explain(o), Gaps: a.gaps(),
		Owners: s.Chain(o, math.MaxInt), Dependents: s.Descendants(o), Forecast: forecast.Of(s, a.config.Catalog.Facts, o, cascades[0]),
	}
	for _, user := range s.Users(o) {
		e.Users = append(e.Users, report.Node{Object: user.Ref(), Depth: 1, Reason: user.Via})
	}
	e.Findings = slices.DeleteFunc(a.findings(), func(finding report.Finding) bool {
		return finding.Object != e.Object && !slices.Contains(finding.Related, e.Object)
	})
	for _, cascade := range cascades[1:] {
		e.Alternatives = append(e.Alternatives, forecast.Of(s, a.config.Catalog.Facts, o, cascade))
	}
	return e
}
