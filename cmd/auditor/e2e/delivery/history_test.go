package delivery_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/cases"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/pushgateway"
	"auditor/internal/testenv/slackserver"
	"auditor/internal/testenv/testtools"
)

func TestNewStandingResolved(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"directory", "s3", "configmap"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, "cluster: prod", kind)
			latest := func(name string) string { return s.files()["prod/"+name] }
			switch kind {
			case "s3":
				bucket := buckets.Get(t)
				s.use(append(bucket.TLSEnv(), "AUDITOR_STORE="+bucket.URL("life"))...)
				latest = func(name string) string { return string(bucket.Object(t, "life/prod/"+name).Data) }
			case "configmap":
				s.use("AUDITOR_STORE=configmap://" + kind)
				latest = nil
				s.contains(s.auditor(1, "run", "--prune").Stderr, "cannot hold backups")
			}
			s.leave(kind, "a")
			first := s.run()
			s.wantStatuses(first, "new a")
			s.leave(kind, "b")
			second := s.run()
			s.wantStatuses(second, "standing a", "new b")
			s.remove(kind, "a")
			s.wantStatuses(s.run("--dry-run"), "standing b", "resolved a")
			third := s.auditor(0, "run", "-o", "json")
			last := third.Report(t)
			s.wantStatuses(last, "standing b", "resolved a")
			if !last.Resolved[0].FirstSeen.Equal(first.Run.StartedAt) || !last.Findings[0].FirstSeen.Equal(second.Run.StartedAt) {
				t.Errorf("firstSeen has moved: %s", third.Stdout)
			}
			if latest != nil {
				s.contains(latest("latest.json"), last.Run.ID)
				s.contains(latest("latest.html"), last.Run.ID)
			}
			s.contains(s.auditor(0, "digest").Stdout, "3 runs: 2 new, 1 resolved")
		})
	}
}

func TestDryRunChangesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "cluster: prod", "dry")
	slack, gateway := &inbox{Server: slackserver.Start(t)}, pushgateway.Start(t, pushgateway.Options{})
	s.leave("dry", "a")
	s.run()
	before := s.files()
	s.use(append(slack.BotEnv(), gateway.Env()...)...)
	s.contains(s.auditor(0, "run", "--dry-run", "--prune", "--prune-after=0", "-o", "json").Stdout, `"outcome": "planned"`)
	s.auditor(1, "run", "--dry-run", "--server", "https://"+closedPort(t))
	s.contains(s.auditor(0, "digest", "--dry-run").Stdout, "dry/a")
	slack.next(t)
	s.lacks(gateway.Text(t), "auditor_")
	s.plane.Kubectl(t, "get", "lease", "a", "-n", "dry")
	if !maps.Equal(before, s.files()) {
		t.Error("the store has changed")
	}
}

func TestNarrowedRunsKeepApart(t *testing.T) {
	t.Parallel()
	s := newSite(t, "cluster: prod", "left", "right")
	gateway := pushgateway.Start(t, pushgateway.Options{})
	s.use(gateway.Env()...)
	s.leave("left", "a")
	s.leave("right", "b")
	s.run()
	files, series := s.files(), gateway.Series(t, "prod")
	s.wantSeries(series, map[string]float64{locks("left"): 1, locks("right"): 1})

	s.wantStatuses(s.run("-n", "left"), "new a")
	s.wantStatuses(s.run("--checks", "orphan"))
	s.wantStatuses(s.run("-n", "left"), "standing a")
	s.auditor(1, "run", "-n", "right", "--checks", "orphan", "--server", "https://"+closedPort(t))
	after := s.files()
	maps.DeleteFunc(after, func(key, _ string) bool { return strings.HasPrefix(key, "prod/scopes/") })
	if !maps.Equal(files, after) {
		t.Errorf("the cluster's own history has changed: %q", slices.Sorted(maps.Keys(after)))
	}
	pushed := gateway.Series(t, "prod")
	s.wantSeries(pushed, map[string]float64{
		`auditor_findings{check="stale-leader-lock",namespace="left",narrowed="namespaces=left",severity="info"}`: 1,
		succeeded + `{narrowed="checks=orphan"}`: 1, succeeded + `{narrowed="namespaces=right;checks=orphan"}`: 0,
	})
	maps.DeleteFunc(pushed, func(name string, _ float64) bool { return strings.Contains(name, "narrowed=") })
	if diff := cmp.Diff(series, pushed); diff != "" {
		t.Errorf("the cluster's own series have changed:\n%s", diff)
	}
	s.wantStatuses(s.run(), "standing a", "standing b")
}

func TestForeignHistoryIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t, "cluster: prod", "foreign")
	slack, gateway := &inbox{Server: slackserver.Start(t)}, pushgateway.Start(t, pushgateway.Options{})
	s.use(gateway.Env()...)
	uid := s.run().Run.ClusterUID
	head := s.files()["prod/head.json"]
	s.use(slack.WebhookEnv()...)
	s.leave("foreign", "a")
	for want, edited := range map[string]string{
		"belongs to another cluster": strings.ReplaceAll(head, uid, "another-uid"),
		"newer than this release's":  strings.Replace(head, `"version":1`, `"version":99`, 1),
		"is unreadable":              head[:len(head)/2],
	} {
		s.write(filepath.Join(s.store, "prod", "head.json"), edited)
		before := s.files()
		s.contains(s.auditor(1, "run", "--prune", "--prune-after=0").Stderr, want)
		if !maps.Equal(before, s.files()) {
			t.Errorf("a history that %s was changed", want)
		}
		s.contains(slack.next(t, slackserver.WebhookChannel)[0], "history refused")
	}
	s.plane.Kubectl(t, "get", "lease", "a", "-n", "foreign")
	s.wantSeries(gateway.Series(t, "prod"), map[string]float64{succeeded: 0, `auditor_findings{severity="info"}`: 0})
}

func TestRunsAtOnce(t *testing.T) {
	t.Parallel()
	s, bucket, slack := newSite(t, "cluster: prod", "together"), buckets.Get(t), &inbox{Server: slackserver.Start(t)}
	s.use(slices.Concat(bucket.Env(), slack.WebhookEnv(), []string{"AUDITOR_STORE=" + bucket.URL("together")})...)
	s.leave("together", "a")
	start := func() *testtools.Process { return testtools.Start(t, e2e.Command(t, s.env, "run")) }
	for _, process := range []*testtools.Process{start(), start()} {
		if !process.Wait().Success() {
			t.Fatal("a run failed")
		}
	}
	s.wantStatuses(s.run(), "standing a")
	if keys := bucket.Keys(t, "together/prod/runs/"); len(keys) != 6 {
		t.Errorf("want JSON and HTML for each of three runs, got %q", keys)
	}
	s.contains(slack.next(t, slackserver.WebhookChannel)[0], "together/a")
}

func TestCoreLostOwner(t *testing.T) {
	t.Parallel()
	plane := controlplane.Start(t, controlplane.Options{Controllers: true})
	cases.Install(t, plane, slices.DeleteFunc(cases.All(), func(c cases.Case) bool { return c.Name != "co-owner" })...)
	s := &site{T: t, plane: plane, env: append(plane.Env(), "AUDITOR_MIN_AGE=0", "AUDITOR_STORE="+t.TempDir())}
	want := func(findings ...string) {
		t.Helper()
		got := slices.DeleteFunc(e2e.Findings(s.run().Findings), func(f string) bool { return strings.HasPrefix(f, "unused ") })
		if !slices.Equal(got, findings) {
			t.Fatalf("got %q, want %q", got, findings)
		}
	}
	want("shared-owner ConfigMap co-owner/settings")

	plane.Kubectl(t, "delete", "configmap", "parent", "-n", "co-owner")
	plane.Settle(t)
	plane.Kubectl(t, "patch", "configmap", "settings", "-n", "co-owner", "--type=merge", "-p", `{"metadata": {"ownerReferences": null}}`)
	want("lost-owner ConfigMap co-owner/settings")
	s.run("--checks", "orphan")
	want("lost-owner ConfigMap co-owner/settings")

	uid := plane.Kubectl(t, "get", "deployment", "web", "-n", "co-owner", "-o", "jsonpath={.metadata.uid}")
	plane.Kubectl(t, "patch", "configmap", "settings", "-n", "co-owner", "--type=merge", "-p",
		`{"metadata": {"ownerReferences": [{"apiVersion": "apps/v1", "kind": "Deployment", "name": "web",
			"uid": "`+uid+`", "controller": true}]}}`)
	want()
}
