package trigger

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

// server is a running Serve, seen from outside.
type server struct {
	t                *testing.T
	address, logPath string
	causes           chan string
}

var builtIn = []string{"namespaces", "secrets", "configmaps", crds.String()}

func startServer(t *testing.T, opts Options) *server {
	s := &server{t: t, address: fmt.Sprint("127.0.0.1:", testtools.FreePort(t)),
		logPath: filepath.Join(t.TempDir(), "log"), causes: make(chan string, 100)}
	log, err := os.Create(s.logPath)
	if err != nil {
		t.Fatal(err)
	}
	opts.Schedule, opts.Listen, opts.Log = "@every 24h", s.address, slog.New(slog.NewTextHandler(log, nil))
	opts.Audit = func(_ context.Context, cause Cause) error { s.causes <- cause.Text; return nil }
	if opts.StuckAfter == 0 {
		opts.StuckAfter = time.Hour
	}
	done := make(chan error)
	go func() { done <- Serve(t.Context(), opts) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Errorf("Serve: %v", err)
		}
		_ = log.Close()
		if t.Failed() {
			t.Log(s.log())
		}
	})
	return s
}

func (s *server) log() string {
	text, _ := os.ReadFile(s.logPath)
	return string(text)
}

func (s *server) await(path, want string) {
	s.t.Helper()
	testtools.Eventually(s.t, func() error {
		response, err := http.Get("http://" + s.address + path)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err == nil && (response.StatusCode != http.StatusOK || !strings.Contains(string(body), want)) {
			return fmt.Errorf("%s lacks %q: %s\n%s", path, want, response.Status, body)
		}
		return err
	})
}

func (s *server) awaitWatching(up int, resources ...string) {
	s.t.Helper()
	for _, resource := range resources {
		s.await("/metrics", fmt.Sprintf("auditor_serve_watching{resource=%q} %d", resource, up))
	}
}

// next returns the trigger of the next audit. A spurious audit shows as the wrong text here.
func (s *server) next() string {
	s.t.Helper()
	select {
	case text := <-s.causes:
		return text
	case <-time.After(testtools.Patience):
		s.t.Fatal("no audit began")
		return ""
	}
}

func (s *server) expect(want string) {
	s.t.Helper()
	if got := s.next(); got != want {
		s.t.Fatalf("the audit's trigger is %q, want %q", got, want)
	}
}

func TestEndpoints(t *testing.T) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.NewGauge(prometheus.GaugeOpts{Name: "callers_gauge"}))
	closed := fmt.Sprint("https://127.0.0.1:", testtools.FreePort(t))
	s := startServer(t, Options{Metrics: registry, Kube: &rest.Config{Host: closed}})
	s.await("/healthz", "ok")
	s.await("/metrics", "callers_gauge 0")
	s.await("/metrics", `auditor_serve_runs_total{task="triggered"} 0`)
	s.awaitWatching(0, builtIn...)
}

func TestTeardowns(t *testing.T) {
	plane := controlplane.Start(t, controlplane.Options{Controllers: true})
	for _, tc := range []struct {
		name string
		test func(*testing.T, *controlplane.Plane)
	}{
		{"fifty namespaces", fiftyNamespaces},
		{"stuck namespace", stuckNamespace},
		{"Helm", helmReleases},
		{"late CRDs", lateCRDs},
		{"narrow role", narrowRole},
		{"API server restart", apiServerRestart},
	} {
		t.Run(tc.name, func(t *testing.T) { tc.test(t, plane) })
	}
}

// removeNamespaces deletes empty namespaces and finalizes them itself, at a pace that
// does not hang on how fast a loaded controller manager can search them for contents.
func removeNamespaces(t *testing.T, plane *controlplane.Plane, names ...string) {
	t.Helper()
	client, err := rest.HTTPClientFor(plane.Config())
	if err != nil {
		t.Fatal(err)
	}
	plane.Kubectl(t, append([]string{"delete", "namespace", "--wait=false"}, names...)...)
	for _, name := range names {
		request, err := http.NewRequest(http.MethodPut, plane.Config().Host+"/api/v1/namespaces/"+name+"/finalize",
			strings.NewReader(fmt.Sprintf(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q}}`, name)))
		if err != nil {
			t.Fatal(err)
		}
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
	}
}

func fiftyNamespaces(t *testing.T, plane *controlplane.Plane) {
	var names, manifests []string
	for i := range 50 {
		names = append(names, fmt.Sprint("team-", i))
		manifests = append(manifests, fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: team-%d}}", i))
	}
	plane.Apply(t, "# teams\n"+strings.Join(manifests, "\n---\n"))
	s := startServer(t, Options{Kube: plane.Config(), Settle: 8 * time.Second})
	s.awaitWatching(1, builtIn...)
	removeNamespaces(t, plane, names...)
	if got := s.next(); !strings.HasPrefix(got, "deleted: Namespace team-") || !strings.HasSuffix(got, " and 49 more") {
		t.Errorf("the audit's trigger is %q, want all fifty namespaces", got)
	}
	s.await("/metrics", `auditor_serve_runs_total{task="triggered"} 1`)
}

func stuckNamespace(t *testing.T, plane *controlplane.Plane) {
	plane.Kubectl(t, "create", "namespace", "held")
	plane.Apply(t, "kind: ConfigMap\napiVersion: v1\nmetadata: {name: pin, namespace: held, finalizers: [example.com/pin]}")
	s := startServer(t, Options{Kube: plane.Config(), StuckAfter: time.Second})
	s.awaitWatching(1, builtIn...)
	plane.Kubectl(t, "delete", "namespace", "held", "--wait=false")
	s.expect("stuck: Namespace held")
	plane.Kubectl(t, "patch", "configmap", "pin", "-n", "held", "--type=merge", "-p", `{"metadata": {"finalizers": null}}`)
	s.expect("deleted: Namespace held")
}

func helmReleases(t *testing.T, plane *controlplane.Plane) {
	chart := t.TempDir()
	if err := os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: empty, version: 1.0.0}"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := startServer(t, Options{Kube: plane.Config()})
	s.awaitWatching(1, builtIn...)
	for _, driver := range []string{"secret", "configmap"} {
		helm := func(args ...string) {
			if _, err := plane.Run("", "env", append([]string{"HELM_DRIVER=" + driver, testtools.Path(t, "helm")}, args...)...); err != nil {
				t.Fatal(err)
			}
		}
		helm("install", "purged", chart)
		helm("install", "kept", chart)
		for range 3 {
			helm("upgrade", "kept", chart, "--history-max", "2")
		}
		helm("uninstall", "purged")
		s.expect("deleted: Helm release default/purged")
		helm("uninstall", "kept", "--keep-history")
		s.expect("deleted: Helm release default/kept")
	}
}

func lateCRDs(t *testing.T, plane *controlplane.Plane) {
	s := startServer(t, Options{Kube: plane.Config()})
	s.awaitWatching(1, builtIn...)
	// The second round brings a kind back, at another version.
	for _, tc := range []struct {
		kind    kind
		version string
	}{{kinds[4], "v1alpha1"}, {kinds[5], "v1beta2"}, {kinds[5], "v1"}} {
		resource := tc.kind.resource.String()
		plane.Apply(t, fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: Namespaced
  names: {plural: %[1]s, kind: %[3]s}
  versions: [{name: %[4]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: %[2]s/%[4]s
kind: %[3]s
metadata: {name: shop, namespace: default}`, tc.kind.resource.Resource, tc.kind.resource.Group, tc.kind.name, tc.version))
		s.awaitWatching(1, resource)
		plane.Kubectl(t, "delete", resource, "shop")
		s.expect("deleted: " + tc.kind.name + " default/shop")
		plane.Kubectl(t, "delete", "crd", resource)
		s.expect("deleted: CustomResourceDefinition " + resource)
		s.awaitWatching(0, resource)
	}
}

func narrowRole(t *testing.T, plane *controlplane.Plane) {
	plane.Kubectl(t, "create", "clusterrole", "narrow", "--verb=list,watch", "--resource=namespaces")
	plane.Kubectl(t, "create", "clusterrole", "lister", "--verb=list", "--resource=configmaps")
	for _, role := range []string{"narrow", "lister"} {
		plane.Kubectl(t, "create", "clusterrolebinding", role, "--clusterrole", role, "--user=narrow")
	}
	plane.Kubectl(t, "create", "namespace", "seen")
	config := plane.Config()
	config.Impersonate.UserName = "narrow"
	s := startServer(t, Options{Kube: config})
	s.awaitWatching(1, "namespaces")
	plane.Kubectl(t, "delete", "namespace", "seen") // This takes seconds, in which the refused kinds are tried again.
	s.expect("deleted: Namespace seen")
	for _, resource := range []string{"secrets", "configmaps"} {
		if n := strings.Count(s.log(), `to start an audit" resource=`+resource); n != 1 {
			t.Errorf("the refusal to watch %s was logged %d times, want once", resource, n)
		}
	}
}

func apiServerRestart(t *testing.T, plane *controlplane.Plane) {
	plane.Kubectl(t, "create", "namespace", "during")
	plane.Kubectl(t, "create", "namespace", "after")
	s := startServer(t, Options{Kube: plane.Config()})
	s.awaitWatching(1, builtIn...)
	if err := plane.RestartAPIServer(); err != nil {
		t.Fatal(err)
	}
	removeNamespaces(t, plane, "during") // The watch is probably still backing off.
	s.expect("deleted: Namespace during")
	s.awaitWatching(1, builtIn...)
	removeNamespaces(t, plane, "after")
	s.expect("deleted: Namespace after")
}
