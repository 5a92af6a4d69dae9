// Package helmtest installs the chart with real Helm, and reads back the Pods that it describes.
package helmtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

// Chart returns the path of a copy of the chart. Reading its files here lets `go test` see when they change.
func Chart(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "auditor")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testtools.Root(), "charts", "auditor"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Release is an installed chart. Its name is "auditor", as are those of its account and its main objects.
type Release struct {
	Plane     *controlplane.Plane
	Namespace string
	// Notes is what Helm printed on the last install or upgrade.
	Notes string
}

// Install makes a namespace that enforces the restricted Pod standard, and installs the chart there
// with values, which is YAML. The caller uninstalls it, if that matters.
func Install(t testing.TB, plane *controlplane.Plane, namespace, values string) *Release {
	t.Helper()
	plane.Apply(t, "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: "+namespace+
		"\n  labels: {pod-security.kubernetes.io/enforce: restricted}")
	r := &Release{Plane: plane, Namespace: namespace}
	r.Notes = r.helm(t, values, "install", "auditor", Chart(t), "--values", "-")
	return r
}

// Upgrade replaces the release's values.
func (r *Release) Upgrade(t testing.TB, values string) {
	t.Helper()
	r.Notes = r.helm(t, values, "upgrade", "auditor", Chart(t), "--reset-values", "--values", "-")
}

// Uninstall removes the release. What its objects owned goes when the garbage collector gets to it.
func (r *Release) Uninstall(t testing.TB) {
	t.Helper()
	r.helm(t, "", "uninstall", "auditor")
}

func (r *Release) helm(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	out, err := r.Plane.Run(stdin, "helm", append(args, "--namespace", r.Namespace)...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// User is the name under which the release's Pods reach the API server.
func (r *Release) User() string { return "system:serviceaccount:" + r.Namespace + ":auditor" }

// Kubeconfig returns the path of a kubeconfig with the token that the release's Pods would have.
func (r *Release) Kubeconfig(t testing.TB) string {
	t.Helper()
	return r.Plane.ServiceAccountKubeconfig(t, r.Namespace, "auditor")
}

// Pod returns the Pod template of "cronjob/auditor", "cronjob/auditor-digest" or "deployment/auditor".
func (r *Release) Pod(t testing.TB, workload string) corev1.PodTemplateSpec {
	t.Helper()
	return Get[corev1.PodTemplateSpec](t, r, workload, "{.spec.template}{.spec.jobTemplate.spec.template}")
}

// Get decodes the part of an object in the release's namespace that a JSONPath template selects.
func Get[T any](t testing.TB, r *Release, object, jsonPath string) T {
	t.Helper()
	var value T
	if out := r.Plane.Kubectl(t, "get", object, "--namespace", r.Namespace, "--output", "jsonpath="+jsonPath); out != "" {
		if err := json.Unmarshal([]byte(out), &value); err != nil {
			t.Fatalf("decode %s of %s: %v", jsonPath, object, err)
		}
	}
	return value
}
