// Package faults_test runs the auditor against an API server that misbehaves.
package faults_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/cases"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/faultproxy"
	"auditor/report"
)

const (
	// ample is a timeout that no run should need.
	ample = 5 * time.Minute
	// lateness is what a loaded machine may add to a run's timeout, mostly in starting the process.
	lateness = 10 * time.Second
)

var (
	shared    = controlplane.Shared{Options: controlplane.Options{Controllers: true}}
	installed sync.Once
	healthy   *cluster

	everyRun = []string{"run", "-o", "json", "--min-age", "0", "--stuck-after", "0", "--page-size", "10"}
	pruning  = []string{"--prune", "--prune-after", "0"}
	deletes  = faultproxy.Match{Verb: "delete"}
)

func TestMain(m *testing.M) { e2e.Main(m, shared.Stop) }

// cluster is a control plane, with the outcome of a run that met no fault.
type cluster struct {
	*controlplane.Plane
	// store holds that run.
	store    string
	findings []report.Finding
}

// sharedCases returns a cluster that holds the shared cases and does not change.
// A test that changes it must put it back, and must not be parallel.
func sharedCases(t *testing.T) *cluster {
	t.Helper()
	plane := shared.Get(t)
	installed.Do(func() {
		cases.Install(t, plane, cases.Main()...)
		plane.StopControllers()
		healthy = baseline(t, plane, filepath.Join(filepath.Dir(plane.Kubeconfig), "store"))
	})
	if healthy == nil {
		t.Fatal("the cluster could not be set up")
	}
	return healthy
}

func baseline(t *testing.T, plane *controlplane.Plane, store string) *cluster {
	t.Helper()
	r := e2e.Run(t, plane.Env(), slices.Concat(everyRun, []string{"--store", store, "--cluster", "test"})...).Exits(t, 0).Report(t)
	if len(r.Findings) < 20 {
		t.Fatalf("the cases give only %d findings", len(r.Findings))
	}
	return &cluster{Plane: plane, store: store, findings: r.Findings}
}

// outcome is a run through a proxy. Its report is nil if it could read nothing.
type outcome struct {
	e2e.Result
	report *report.Report
	proxy  *faultproxy.Proxy
	took   time.Duration
}

// run audits through the rules, from a copy of the store, and fails the test unless every promise is kept.
func (c *cluster) run(t *testing.T, timeout time.Duration, rules []faultproxy.Rule, args ...string) outcome {
	t.Helper()
	store := filepath.Join(t.TempDir(), "store")
	if err := os.CopyFS(store, os.DirFS(c.store)); err != nil {
		t.Fatal(err)
	}
	o := outcome{proxy: faultproxy.Start(t, c.Plane)}
	changed := faultproxy.Status(apierrors.NewConflict(schema.GroupResource{}, "", errors.New("the object has been modified")))
	o.proxy.Set(append([]faultproxy.Rule{{Match: deletes, Fault: changed}}, rules...)...)
	flags := []string{"--kubeconfig", o.proxy.Kubeconfig, "--store", store, "--cluster", "test", "--timeout", timeout.String()}
	started := time.Now()
	o.Result = e2e.Run(t, c.Env(), slices.Concat(everyRun, flags, args)...)
	if o.took = time.Since(started); o.took > timeout+lateness {
		t.Errorf("the run took %s, with a timeout of %s", o.took, timeout)
	}
	if o.Stdout == "" {
		o.checkFailure(t)
		return o
	}
	o.report = o.Report(t)
	o.checkFindings(t, c.findings)
	o.checkEnding(t)
	return o
}

func (o outcome) checkFailure(t *testing.T) {
	t.Helper()
	o.Exits(t, 1)
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(o.Stderr)), func(line string) bool { return strings.HasPrefix(line, "Audited ") })
	if len(lines) != 1 {
		t.Errorf("want one line of error, got %q", o.Stderr)
	}
	if n := o.proxy.Count(deletes); n > 0 {
		t.Errorf("%d deletions by a run that failed", n)
	}
}

func (o outcome) checkFindings(t *testing.T, faultFree []report.Finding) {
	t.Helper()
	r, blind := o.report, len(o.report.Gaps) > 0
	missing := map[string]report.Finding{}
	for _, f := range faultFree {
		missing[f.ID] = f
	}
	for _, f := range r.Findings {
		was, known := missing[f.ID]
		delete(missing, f.ID)
		// A gap may hide the harm that a fault does, or what holds a deletion. The finding then says less, never more.
		sameReason := f.Reason == was.Reason || blind && f.Reason == "cause-unseen"
		sameSeverity := f.Severity == was.Severity || blind && f.Severity.Rank() < was.Severity.Rank()
		if !known || !sameReason || !sameSeverity {
			t.Errorf(
				"false finding: %s of %s is %s (%s), and without faults %q (%s)\ngaps: %v",
				f.Check,
				f.Object,
				f.Reason,
				f.Severity,
				was.Reason,
				was.Severity,
				r.Gaps,
			)
		}
	}
	for _, f := range missing {
		if !blind || !slices.ContainsFunc(r.Unverified, func(kept report.Finding) bool { return kept.ID == f.ID }) {
			t.Errorf("%s of %s is lost\ngaps: %v", f.Check, f.Object, r.Gaps)
		}
	}
	if len(r.Resolved) > 0 || r.Run.Previous == "" {
		t.Errorf("compared with run %q, it resolved %q", r.Run.Previous, e2e.Findings(r.Resolved))
	}
}

func (o outcome) checkEnding(t *testing.T) {
	t.Helper()
	r := o.report
	if slices.ContainsFunc(r.Gaps, func(gap report.Gap) bool { return gap.Resource == "" || gap.Cause == "" }) {
		t.Errorf("a gap has no name or no cause: %v", r.Gaps)
	}
	if n := o.proxy.Count(deletes); n > 0 && len(r.Gaps) > 0 {
		t.Errorf("%d deletions in spite of %v", n, r.Gaps)
	}
	switch {
	case strings.Contains(o.Stderr, "nothing was pruned"): // The prune's own audit, or a backup, could read nothing.
		o.checkFailure(t)
	case len(r.Gaps) > 0:
		o.Exits(t, 3)
	default:
		o.Exits(t, 0)
	}
}

// complete requires that a fault was met, and that the run got past it.
func (o outcome) complete(t *testing.T) outcome {
	t.Helper()
	if len(o.proxy.Faulted()) == o.proxy.Count(deletes) {
		t.Error("no request met the fault")
	}
	if o.report == nil || len(o.report.Gaps) > 0 {
		t.Fatalf("the run did not recover: %s%v", o.Stderr, o.gaps())
	}
	return o
}

// lacks requires a gap in one resource, and in no other.
func (o outcome) lacks(t *testing.T, resource, cause string) outcome {
	t.Helper()
	gaps := o.gaps()
	if len(gaps) == 0 ||
		slices.ContainsFunc(gaps, func(gap report.Gap) bool { return gap.Resource != resource || !strings.Contains(gap.Cause, cause) }) {
		t.Fatalf("want a gap in %s alone that says %q, got %v %s", resource, cause, gaps, o.Stderr)
	}
	return o
}

func (o outcome) gaps() []report.Gap {
	if o.report == nil {
		return nil
	}
	return o.report.Gaps
}

func lists(resource string) faultproxy.Match {
	return faultproxy.Match{Verb: "list", Resource: resource}
}

func always(match faultproxy.Match, fault faultproxy.Fault) []faultproxy.Rule {
	return []faultproxy.Rule{{Match: match, Fault: fault}}
}

func first(times int, match faultproxy.Match, fault faultproxy.Fault) []faultproxy.Rule {
	return []faultproxy.Rule{{Match: match, Times: times, Fault: fault}}
}
