package notify

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"auditor/internal/glob"
	"auditor/report"
)

// Route sends the findings of some namespaces to a channel of their own.
// A namespace belongs to the route if it matches any of Namespaces, or Selector.
type Route struct {
	Channel string
	// Namespaces holds globs, as an allow rule does.
	Namespaces []string
	// Selector is matched against a namespace's labels. It may be nil.
	Selector labels.Selector
	// WebhookEnv names the environment variable that holds the team's webhook, for installs without a token.
	WebhookEnv string
}

// Name identifies the route by its destination, so that editing what it matches repeats no announcement.
func (r Route) Name() string {
	if r.Channel != "" {
		return r.Channel
	}
	return "$" + r.WebhookEnv
}

// ValidateRoutes checks that each route has a destination of its own and can match something.
func ValidateRoutes(routes []Route) error {
	seen := map[string]bool{}
	for i, r := range routes {
		if err := r.validate(); err != nil {
			return fmt.Errorf("route %d: %w", i+1, err)
		}
		if seen[r.Name()] {
			return fmt.Errorf("route %d: another route already goes to %s (merge the two)", i+1, r.Name())
		}
		seen[r.Name()] = true
	}
	return nil
}

func (r Route) validate() error {
	if r.Channel == "" && r.WebhookEnv == "" {
		return errors.New("needs a channel or a webhook variable")
	}
	if len(r.Namespaces) == 0 && r.Selector == nil {
		return errors.New("needs namespaces or a selector")
	}
	for _, pattern := range r.Namespaces {
		if !glob.Valid(pattern) {
			return fmt.Errorf("namespace %q is not a valid glob", pattern)
		}
	}
	return nil
}

// Matches reports whether a namespace belongs to the route. Cluster scope, the empty name, belongs to none.
// Nil labels are unknown, and satisfy no selector: not even "team!=a".
func (r Route) Matches(namespace string, namespaceLabels map[string]string) bool {
	if namespace == "" {
		return false
	}
	if slices.ContainsFunc(r.Namespaces, func(pattern string) bool { return glob.Match(pattern, namespace) }) {
		return true
	}
	return r.Selector != nil && namespaceLabels != nil && r.Selector.Matches(labels.Set(namespaceLabels))
}

// Concerns reports whether a gap may hide the route's findings, given the labels of the gap's namespace.
func (r Route) Concerns(gap report.Gap, namespaceLabels map[string]string) bool {
	return gap.Namespace == "" || r.Matches(gap.Namespace, namespaceLabels)
}

// Narrow returns the route's findings, actions and gaps, and leaves whole as it is.
// Notices, allowlist rules and the trend describe every team at once, so they are left out.
func (r Route) Narrow(whole *report.Report) *report.Report {
	ours := func(namespace string) bool { return r.Matches(namespace, whole.NamespaceLabels[namespace]) }
	ourFinding := func(f report.Finding) bool { return ours(f.Object.Home()) }
	narrow := &report.Report{
		SchemaVersion:   whole.SchemaVersion,
		Run:             whole.Run,
		Findings:        filter(whole.Findings, ourFinding),
		Resolved:        filter(whole.Resolved, ourFinding),
		Unverified:      filter(whole.Unverified, ourFinding),
		Gaps:            filter(whole.Gaps, func(g report.Gap) bool { return r.Concerns(g, whole.NamespaceLabels[g.Namespace]) }),
		Notices:         []report.Notice{},
		Actions:         filter(whole.Actions, func(a report.Action) bool { return ours(a.Object.Home()) }),
		NamespaceLabels: map[string]map[string]string{},
	}
	narrow.Run.TooYoung = 0
	narrow.Run.Namespaces = filter(whole.Run.Namespaces, ours)
	for namespace, set := range whole.NamespaceLabels {
		if ours(namespace) {
			narrow.NamespaceLabels[namespace] = set
		}
	}
	return narrow
}

func filter[T any](all []T, keep func(T) bool) []T {
	kept := []T{}
	for i := range all {
		if keep(all[i]) {
			kept = append(kept, all[i])
		}
	}
	return slices.Clip(kept)
}
