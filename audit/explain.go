package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit/internal/engine"
	"auditor/audit/internal/forecast"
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

// Explain shows why an object is alive or dead, its owners, dependents, users and findings, and forecasts its deletion under a cascade:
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
	config, err := options.config(source)
	if err != nil {
		return nil, err
	}
	return engine.Explain(ctx, opened{source, &options}, config, engine.Target(target), cascades)
}
