package chart_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

// server is the Deployment's Pod.
type server struct {
	*testtools.Process
	t               *testing.T
	address, stdout string
}

func (r *release) serve() *server {
	r.t.Helper()
	s := &server{t: r.t, address: fmt.Sprintf("127.0.0.1:%d", testtools.FreePort(r.t)), stdout: filepath.Join(r.t.TempDir(), "stdout")}
	c := r.container("deployment/auditor", 0)
	c.Args[slices.Index(c.Args, "--listen=:8080")] = "--listen=" + s.address
	out, err := os.Create(s.stdout)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = out.Close() })
	cmd := e2e.Command(r.t, c.Env, c.Args...)
	cmd.Stdout = out
	s.Process = testtools.Start(r.t, cmd)
	s.await("/healthz", "ok")
	return s
}

// await polls a page until it holds every text.
func (s *server) await(path string, wants ...string) {
	s.t.Helper()
	err := s.WaitUntil(func() error {
		response, err := http.Get("http://" + s.address + path)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		page := string(body)
		if missing := slices.IndexFunc(wants, func(want string) bool { return !strings.Contains(page, want) }); missing >= 0 {
			return fmt.Errorf("%s lacks %q:\n%s", path, wants[missing], page)
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
}

// stop sends SIGTERM, and returns what was printed.
func (s *server) stop() string {
	s.t.Helper()
	if s.Stop(); !s.Wait().Success() {
		s.t.Errorf("after SIGTERM: %s", s.Wait())
	}
	return readFile(s.t, s.stdout)
}

// tearDown deletes namespaces together. They are empty, and have no finalizer, so that they go at once however slow the
// namespace controller is on a loaded machine.
func tearDown(r *release, count int) {
	r.t.Helper()
	var manifests strings.Builder
	for i := range count {
		fmt.Fprintf(&manifests, "---\n{apiVersion: v1, kind: Namespace, metadata: {name: preview-%02d, labels: {preview: 'yes'}}}\n", i)
	}
	r.Plane.Apply(r.t, manifests.String())
	namespaces, ctx := r.Plane.Dynamic.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}), r.t.Context()
	list, err := namespaces.List(ctx, metav1.ListOptions{LabelSelector: "preview"})
	if err != nil {
		r.t.Fatal(err)
	}
	for _, namespace := range list.Items {
		namespace.Object["spec"] = nil
		if _, err := namespaces.Update(ctx, &namespace, metav1.UpdateOptions{}, "finalize"); err != nil {
			r.t.Fatal(err)
		}
	}
	for _, namespace := range slices.Concat(list.Items, list.Items) { // The first request only marks it.
		if err := namespaces.Delete(ctx, namespace.GetName(), metav1.DeleteOptions{}); err != nil {
			r.t.Log(err)
		}
	}
}

func TestServe(t *testing.T) {
	const values = "mode: serve\ncluster: prod\nstore: {type: claim}\nprune: {enabled: true, after: 0}\n"
	const settle = 5 * time.Second
	r := install(t, "serving", values+"schedule: '0 0 29 2 *'\nserve: {minInterval: 0, settle: "+settle.String()+"}")
	r.awaitRole("yes", "delete", "leases")
	leave(t, r.Plane, "serve-lock")
	r.Plane.StopControllers()
	t.Cleanup(func() { r.Plane.StartControllers(t) })

	s := r.serve()
	s.await("/metrics", `auditor_serve_watching{resource="namespaces"} 1`, `auditor_serve_watching{resource="secrets"} 1`)
	tearDown(r, 50)
	s.await("/metrics", `auditor_serve_runs_total{task="triggered"} 1`)
	time.Sleep(settle + time.Second) // Long enough for a second audit to begin, if there were to be one.
	s.await("/metrics", `auditor_last_run_success{cluster="prod"} 1`, `auditor_gaps{cluster="prod"} 0`, `check="stale-leader-lock"`)
	printed := s.stop()
	if reports := strings.Count(printed, `"schemaVersion"`); reports != 1 || strings.Contains(s.Log(), "level=ERROR") {
		t.Fatalf("want one audit, got %d", reports)
	}
	result := e2e.Result{Stdout: printed}.Report(t)
	r.reportsNothingOwn(result)
	wantLock(t, result, "serve-lock", report.New)
	contains(t, result.Run.Trigger, "deleted: Namespace preview-", "and 49 more")
	r.Plane.Kubectl(t, "get", "lease", "serve-lock", "-n", "default")

	// A new Pod has the last audit's metrics before it runs one. Its digest expects the clusters in values.
	r.Upgrade(t, common+values+"schedule: '0 0 29 2 *'\ndigest: {schedule: '@every 1s', expect: [edge]}")
	s = r.serve()
	s.await("/metrics", `auditor_last_success_timestamp_seconds{cluster="prod"}`, `auditor_serve_runs_total{task="scheduled"} 0`)
	testtools.Eventually(t, func() error {
		if !strings.Contains(fmt.Sprint(r.slack.Messages()), "edge") {
			return fmt.Errorf("no digest names edge: %v", r.slack.Messages())
		}
		return nil
	})
	s.stop()

	// A scheduled audit does prune.
	r.Plane.StartControllers(t)
	r.Upgrade(t, common+values+"schedule: '@every 1s'")
	s = r.serve()
	testtools.Eventually(t, func() error {
		if !strings.Contains(readFile(t, s.stdout), `"outcome": "deleted"`) {
			return errors.New("nothing was pruned")
		}
		return nil
	})
	contains(t, s.stop(), `"trigger": "schedule"`)
}
