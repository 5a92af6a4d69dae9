// Package audit finds what Kubernetes' garbage collector and the deployers leave behind, explains it, and prunes what
// is provably dead.
//
// [Run] audits a [Source]: a live cluster from [Connect], dumped objects from [Files], or the [Demo].
// [Explain] forecasts a deletion. [Prune] carries out a run's plan, and [Restore] undoes it.
package audit

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"auditor/audit/internal/check"
	"auditor/audit/internal/memory"
	"auditor/audit/internal/policy"
	"auditor/internal/storekey"
	"auditor/report"
)

// Options says what to audit. The zero value runs every check on the whole cluster, with no waiting times.
type Options struct {
	// Checks and Namespaces narrow what is reported. Empty means all.
	Checks     []string
	Namespaces []string
	// MinAge is how old an object must be to be reported.
	MinAge time.Duration
	// StuckAfter is how long a deletion may take, and LockStaleAfter how long ago a lock must have run out.
	StuckAfter     time.Duration
	LockStaleAfter time.Duration
	Policy         Policy
	// Cluster names the cluster in the report and among the backups. The default is the source's own name for it.
	Cluster string
	// Trigger says in the report what started the run.
	Trigger string
	// Memory is the previous run's [Result.Memory], if there was one.
	Memory []byte
	// Prune, if set, adds a plan to the report. Run itself never deletes.
	Prune *PruneOptions
	// Progress, if set, is called as each list of a live cluster ends, and never concurrently.
	Progress func(Progress)
}

// Progress says how far the reading has come. Lists grows when the checks ask for more.
type Progress struct{ Done, Lists, Objects int }

// Result is a finished audit.
type Result struct {
	Report *report.Report
	// Memory is what the next run of the same cluster and scope needs as [Options.Memory].
	Memory []byte

	audit *audit
}

// Run audits a source. Whatever cannot be read, in time or at all, is a gap in the report; Run fails only if the
// options are wrong, ctx is cancelled, or nothing could be read.
func Run(ctx context.Context, source Source, options Options) (*Result, error) {
	a, err := perform(ctx, source, &options)
	if err != nil {
		return nil, err
	}
	r := a.report()
	next := memory.Memory{
		Controlled: check.Controllers(a.view.Snapshot, a.settings.Memory.Controlled),
		Sightings:  a.rules.Sighted(a.view.Snapshot, a.outcome, a.plan, len(r.Gaps) > 0),
	}
	encoded, err := next.Encode()
	if err != nil {
		return nil, err
	}
	return &Result{Report: r, Memory: encoded, audit: a}, nil
}

// Verified reports whether this run saw enough to say that an earlier finding, which it lacks, is resolved.
func (r *Result) Verified(finding report.Finding) bool {
	a, object := r.audit, finding.Object
	if !slices.Contains(r.Report.Run.Checks, finding.Check) || !a.settings.InScope(object.Home()) || !a.view.Sees(kindOf(object), object.Namespace) {
		return false
	}
	o := a.view.Get(kindOf(object), object.Namespace, object.Name)
	if o == nil {
		return true
	}
	return !a.outcome.Undecided(finding.Check, o) && !slices.ContainsFunc(finding.Related, func(related report.Object) bool {
		return !a.view.Sees(kindOf(related), related.Namespace)
	})
}

// Validate checks the options without reading anything.
func (o *Options) Validate() error {
	if _, err := check.Select(o.Checks); err != nil {
		return err
	}
	for _, namespace := range o.Namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("%q cannot be the name of a namespace", namespace)
		}
	}
	_, err := policy.NewMatcher(o.Policy, check.Names(), time.Time{})
	return err
}

// runID sorts by time. A dump's is fixed, so that the same input gives the same bytes.
func runID(started time.Time, live bool) string {
	suffix := "dump"
	if live {
		suffix = strings.ToLower(rand.Text()[:6])
	}
	return storekey.RunID(started, suffix)
}
