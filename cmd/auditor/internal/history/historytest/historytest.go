// Package historytest builds runs and stores for the tests of history and of the packages that read it.
package historytest

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"auditor/cmd/auditor/internal/history"
	"auditor/internal/storekey"
	"auditor/report"
	"auditor/sinks"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Night is 02:00 UTC, n days after Monday 2 March 2026.
func Night(n int) time.Time { return time.Date(2026, 3, 2+n, 2, 0, 0, 0, time.UTC) }

// Store opens a directory store.
func Store(t testing.TB, dir string) sinks.Store {
	t.Helper()
	store, err := sinks.OpenStore(t.Context(), dir, sinks.StoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return store
}

// Finding is a warning about the ConfigMap at "namespace/name", which is also its ID.
func Finding(path string) report.Finding {
	namespace, name, _ := strings.Cut(path, "/")
	return report.Finding{
		ID: path, Check: "dangling-owner", Severity: report.Warning, Message: "its owner is gone",
		Object: report.Object{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: name, UID: "uid-" + name},
	}
}

// Report is a run with a [Finding] for each path.
func Report(cluster string, at time.Time, paths ...string) *report.Report {
	r := &report.Report{SchemaVersion: report.SchemaVersion, Run: report.Run{
		ID: storekey.RunID(at, rand.Text()[:6]), Cluster: cluster, ClusterUID: "uid-" + cluster, StartedAt: at,
	}}
	for _, path := range paths {
		r.Findings = append(r.Findings, Finding(path))
	}
	return r
}

// Action is what a prune did about the [Finding] at a path.
func Action(path string, outcome report.Outcome) report.Action {
	return report.Action{Object: Finding(path).Object, Finding: path, Outcome: outcome}
}

// Ref is the history of the reports that [Report] makes for a cluster.
func Ref(cluster string) history.Ref { return history.Ref{Cluster: cluster, UID: "uid-" + cluster} }

// Verified sees every namespace that has no gap in the report.
func Verified(r *report.Report) func(report.Finding) bool {
	return func(f report.Finding) bool {
		for _, gap := range r.Gaps {
			if gap.Namespace == "" || gap.Namespace == f.Object.Namespace {
				return false
			}
		}
		return true
	}
}

// Save keeps a run, and then the outcomes of its prune if it has any.
func Save(t testing.TB, store sinks.Store, r *report.Report, actions ...report.Action) *report.Report {
	t.Helper()
	h, err := history.Open(t.Context(), store, Ref(r.Run.Cluster), history.Retention{})
	if err == nil {
		err = h.Save(t.Context(), r, Verified(r), nil)
	}
	if r.Actions = actions; err == nil && len(actions) > 0 {
		err = h.SaveOutcomes(t.Context(), r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Contents returns everything in a store, by key.
func Contents(t testing.TB, store sinks.Store) map[string]string {
	t.Helper()
	keys, err := store.List(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, key := range keys {
		data, _, err := store.Get(t.Context(), key)
		if err != nil {
			t.Fatal(err)
		}
		contents[key] = string(data)
	}
	return contents
}

// Put writes a key directly.
func Put(t testing.TB, store sinks.Store, key, content string) {
	t.Helper()
	if err := store.Put(t.Context(), key, []byte(content), sinks.AnyVersion); err != nil {
		t.Fatal(err)
	}
}

// Hooked calls Before ahead of each operation on a store, and fails the operation with its error.
type Hooked struct {
	Store  sinks.Store
	Before func(operation, key string) error
}

// Get implements [sinks.Store].
func (h Hooked) Get(ctx context.Context, key string) ([]byte, sinks.Version, error) {
	if err := h.Before("get", key); err != nil {
		return nil, "", err
	}
	return h.Store.Get(ctx, key)
}

// Put implements [sinks.Store].
func (h Hooked) Put(ctx context.Context, key string, data []byte, expect sinks.Version) error {
	if err := h.Before("put", key); err != nil {
		return err
	}
	return h.Store.Put(ctx, key, data, expect)
}

// List implements [sinks.Store].
func (h Hooked) List(ctx context.Context, prefix string) ([]string, error) {
	if err := h.Before("list", prefix); err != nil {
		return nil, err
	}
	return h.Store.List(ctx, prefix)
}

// Delete implements [sinks.Store].
func (h Hooked) Delete(ctx context.Context, key string) error {
	if err := h.Before("delete", key); err != nil {
		return err
	}
	return h.Store.Delete(ctx, key)
}
