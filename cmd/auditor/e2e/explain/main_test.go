// Package explain_test holds `auditor explain` to what kubectl delete then does.
package explain_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

var shared = controlplane.Shared{Options: controlplane.Options{Controllers: true}}

func TestMain(m *testing.M) { e2e.Main(m, shared.Stop) }

// scene is a namespace of a test's own.
type scene struct {
	*controlplane.Plane
	t         *testing.T
	namespace string
}

// stage applies manifests, in which NS stands for the namespace.
func stage(t *testing.T, namespace string, manifests ...string) scene {
	t.Helper()
	s := scene{shared.Get(t), t, namespace}
	manifests = append([]string{"{apiVersion: v1, kind: Namespace, metadata: {name: NS}}"}, manifests...)
	s.Apply(t, strings.ReplaceAll("# Manifests\n"+strings.Join(manifests, "\n---\n"), "NS", namespace))
	s.await("configmap/kube-root-ca.crt serviceaccount/default", "{.items[*].metadata.name}", "kube-root-ca.crt default")
	return s
}

func (s scene) await(objects, path, want string) {
	s.t.Helper()
	testtools.Eventually(s.t, func() error {
		got, err := s.Run("", "kubectl", append([]string{"get", "-n", s.namespace, "-o", "jsonpath=" + path}, strings.Fields(objects)...)...)
		if err != nil || got != want {
			return fmt.Errorf("%s of %s is %q, want %q: %w", path, objects, got, want, err)
		}
		return nil
	})
}

func (s scene) run(args ...string) e2e.Result {
	s.t.Helper()
	return e2e.Run(s.t, s.Env(), append([]string{"explain", "-n", s.namespace}, args...)...)
}

func (s scene) explain(args ...string) report.Explanation {
	s.t.Helper()
	var e report.Explanation
	if err := json.Unmarshal([]byte(s.run(append(args, "-o", "json")...).Exits(s.t, 0).Stdout), &e); err != nil {
		s.t.Fatal(err)
	}
	return e
}

// fulfil deletes the object, and waits until everything that the forecast lists is as it says.
func (s scene) fulfil(e report.Explanation) {
	s.t.Helper()
	f := e.Forecast
	s.Kubectl(s.t, "delete", "-n", s.namespace, e.Object.Kind, e.Object.Name, "--cascade="+f.Cascade, "--wait=false")
	check := func() error {
		for want, effects := range map[string][]report.Effect{"": f.Deleted, "live": f.Survives, "terminating": f.Blocked} {
			for _, effect := range effects {
				got, err := s.Run("", "kubectl", "get", "-n", s.namespace, effect.Kind, effect.Name, "--ignore-not-found",
					"-o", "go-template={{if .metadata.deletionTimestamp}}terminating{{else}}live{{end}}")
				if err != nil || got != want {
					return fmt.Errorf("%s is %q, want %q: %w", effect.Object, got, want, err)
				}
			}
		}
		return nil
	}
	testtools.Eventually(s.t, check)
	if err := check(); err != nil { // A second reading, after the first has taken its time.
		s.t.Error(err)
	}
}

// wantKinds compares by kind, as controllers make up names.
func wantKinds(t *testing.T, list string, effects []report.Effect, want string) {
	t.Helper()
	var kinds []string
	for _, effect := range effects {
		kinds = append(kinds, effect.Kind)
	}
	slices.Sort(kinds)
	if diff := cmp.Diff(want, strings.Join(kinds, " ")); diff != "" {
		t.Fatalf("%s: %s\n%+v", list, diff, effects)
	}
}

func wantReason(t *testing.T, effects []report.Effect, name, reason string) {
	t.Helper()
	if !slices.ContainsFunc(effects, func(e report.Effect) bool { return e.Name == name && strings.Contains(e.Reason, reason) }) {
		t.Errorf("no %s with the reason %q in %+v", name, reason, effects)
	}
}
