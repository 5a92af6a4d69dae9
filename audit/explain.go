package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit/internal/forecast"
	"auditor/audit/internal/graph"
	"auditor/internal/spelling"
	"auditor/report"
)

// Target names an object as one would to kubectl.
type Target struct {
	// Kind is in any spelling: "deploy", "Deployment", "deployments.apps".
	Kind string
	// Namespace is ignored for a cluster-scoped kind.
	Namespace string
	Name      string
}

// ParseTarget reads "KIND/NAME".
func ParseTarget(text, namespace string) (Target, error) {
	kind, name, _ := strings.Cut(text, "/")
	if kind == "" || name == "" {
		return Target{}, fmt.Errorf("%q is not of the form KIND/NAME, such as deployment/web", text)
	}
	return Target{Kind: kind, Namespace: namespace, Name: name}, nil
}

// Explain shows an object's owners, dependents, users and findings, and forecasts its deletion under a cascade:
// "background", "foreground", "orphan", or "" for each in turn. It ignores options.Namespaces and options.Prune.
func Explain(ctx context.Context, source Source, target Target, cascade string, options Options) (*report.Explanation, error) {
	cascades := forecast.Cascades
	if cascade != "" {
		if cascades = []forecast.Cascade{forecast.Cascade(cascade)}; !slices.Contains(forecast.Cascades, cascades[0]) {
			return nil, fmt.Errorf("unknown cascade %q: use background, foreground or orphan", cascade)
		}
	}
	target.Namespace = cmp.Or(target.Namespace, metav1.NamespaceDefault)
	options.Namespaces, options.Prune = []string{target.Namespace}, nil
	a, err := begin(ctx, source, &options)
	if err != nil {
		return nil, err
	}
	if a.reader != nil { // No second look confirms a forecast, so the first must be current.
		a.reader.Cached = false
	}
	resources, err := a.resourcesFor(target.Kind)
	if err != nil {
		return nil, err
	}
	if !resources[0].Namespaced || len(resources) > 1 {
		a.settings.Namespaces = nil
	}
	a.question = func(view *graph.View) {
		view.SeesAll(true)
		for _, r := range resources {
			view.Listed(r.GroupKind, target.Namespace)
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
func (a *audit) resourcesFor(kind string) ([]*graph.Resource, error) {
	var resources []*graph.Resource
	var valid []string
	for _, r := range a.view.Resources() {
		if valid = append(valid, strings.ToLower(r.Kind)); r.Spelling().Answers(kind) {
			resources = append(resources, r)
		}
	}
	if len(resources) > 0 {
		return resources, nil
	}
	if groups := a.view.Undiscovered(); len(groups) > 0 {
		return nil, fmt.Errorf("no kind %q was found, but it may be in an API group that does not answer: %s", kind, strings.Join(groups, ", "))
	}
	if nearest, found := spelling.Nearest(strings.ToLower(kind), valid); found {
		return nil, fmt.Errorf("there is no kind %q; did you mean %q?", kind, nearest)
	}
	return nil, fmt.Errorf("there is no kind %q", kind)
}

func (a *audit) find(resources []*graph.Resource, target Target) (*graph.Object, error) {
	for _, r := range resources {
		if o := r.Get(target.Namespace, target.Name); o != nil {
			return o, nil
		}
	}
	r := resources[0]
	for _, gap := range a.view.Gaps() {
		if gap.Resource == r.Name() && (gap.Namespace == "" || gap.Namespace == target.Namespace) {
			return nil, fmt.Errorf("list %s: %s", r.Name(), gap.Cause)
		}
	}
	if !r.Namespaced {
		return nil, fmt.Errorf("there is no %s %s", r.Kind, target.Name)
	}
	hint := ""
	if namesakes := a.view.Named(r.GroupKind, target.Name); len(namesakes) > 0 {
		hint = "; try -n " + namesakes[0].Namespace
	}
	return nil, fmt.Errorf("there is no %s %s in namespace %s%s", r.Kind, target.Name, target.Namespace, hint)
}

func (a *audit) explanation(o *graph.Object, cascades []forecast.Cascade) *report.Explanation {
	s := a.view.Snapshot
	e := &report.Explanation{
		SchemaVersion: report.SchemaVersion, Object: o.Ref(), Liveness: a.outcome.Life().Explain(o), Gaps: a.gaps(),
		Owners: s.Chain(o, math.MaxInt), Dependents: s.Descendants(o), Forecast: forecast.Of(s, o, cascades[0]),
	}
	for _, user := range s.Users(o) {
		e.Users = append(e.Users, report.Node{Object: user.Ref(), Depth: 1, Reason: user.Via})
	}
	e.Findings = slices.DeleteFunc(a.findings(), func(finding report.Finding) bool {
		return finding.Object != e.Object && !slices.Contains(finding.Related, e.Object)
	})
	for _, cascade := range cascades[1:] {
		e.Alternatives = append(e.Alternatives, forecast.Of(s, o, cascade))
	}
	return e
}
