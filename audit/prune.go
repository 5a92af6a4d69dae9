package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/check"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/prune"
	"auditor/report"
)

// Vault keeps backups, as bytes under slash-separated keys. It is an interface of four methods:
//
//	Read(ctx context.Context, key string) ([]byte, error)
//	Write(ctx context.Context, key string, data []byte) error  // must be atomic and durable
//	List(ctx context.Context, prefix string) ([]string, error) // the keys that begin with prefix
//	Delete(ctx context.Context, key string) error              // takes a missing key for a success
type Vault = prune.Vault

// PruneOptions says when a finding's object may be deleted.
type PruneOptions struct {
	// After is how long it must have been seen unchanged, over two runs. Zero lets one run decide.
	After time.Duration
	// Max is the most objects to delete. A larger plan deletes nothing.
	Max int
	// Vault holds the backups, and the record of what was restored. It may be nil for a plan that is only shown.
	Vault Vault
	// BackupRetention is how long backups are kept. Zero keeps them for ever.
	BackupRetention time.Duration
}

// Refusal is set if the plan is larger than [PruneOptions.Max]. [Prune] returns it too.
func (r *Result) Refusal() error {
	if r.audit.plan == nil {
		return nil
	}
	return r.audit.plan.Refusal
}

// SkipPrune gives up the plan, and records why in the report.
func (r *Result) SkipPrune(reason string) {
	if plan := r.audit.plan; plan != nil {
		plan.Skip(reason)
		r.Report.Actions = plan.Actions()
	}
}

// Prune carries out the plan of a run on a [*Cluster], and records each outcome in its report. It audits afresh,
// backs up each object and reads the backup back, and deletes only what has not changed. Store the report first.
func Prune(ctx context.Context, result *Result) error {
	a := result.audit
	cluster, live := a.source.(*Cluster)
	if !live || a.plan == nil || a.options.Prune.Vault == nil {
		return errors.New("only a run on a live cluster, with prune options and a vault, can be pruned")
	}
	if a.plan.Refusal != nil {
		return a.plan.Refusal
	}
	var fresh *audit
	executor := &prune.Executor{
		Client: cluster.client, Archive: a.archive(), Run: result.Report.Run.ID,
		Audit: func(ctx context.Context) (plan *prune.Plan, err error) {
			if fresh, err = perform(ctx, cluster, a.options); err != nil {
				return nil, err
			}
			return fresh.plan, sameCluster(fresh, cluster.uid)
		},
		Glance: func(ctx context.Context, objects []*graph.Object) (*prune.Plan, error) {
			fresh.reader.Fetch(ctx, likelyUsers(fresh.view.Snapshot, objects), false)
			err := fresh.settle(ctx)
			return fresh.plan, err
		},
	}
	err := executor.Execute(ctx, a.plan)
	result.Report.Actions = a.plan.Actions()
	if fresh != nil { // A gap that stopped the prune belongs in the report.
		for _, gap := range fresh.gaps() {
			if !slices.ContainsFunc(result.Report.Gaps, func(known report.Gap) bool { return known.Resource == gap.Resource && known.Namespace == gap.Namespace }) {
				result.Report.Gaps = append(result.Report.Gaps, gap)
			}
		}
	}
	if err != nil {
		return err
	}
	if err := a.archive().Expire(ctx, a.view.Snapshot, a.options.Prune.BackupRetention); err != nil {
		return fmt.Errorf("remove old backups: %w", err)
	}
	return nil
}

// sameCluster guards the backups' label: they must name the cluster that the objects are deleted from.
func sameCluster(a *audit, uid string) error {
	if system := a.view.Get(graph.Namespace, "", metav1.NamespaceSystem); system != nil && system.UID != uid {
		return errors.New("the cluster's identity could not be read, or has changed since the run began")
	}
	return nil
}

// omittedFindings runs the checks that the options leave out, so that narrowing a run cannot get round an allow rule.
func (a *audit) omittedFindings() []check.Found {
	all, _ := check.Select(nil) // Only a name can be wrong.
	omitted := slices.DeleteFunc(slices.Clone(all), func(c *check.Check) bool { return slices.Contains(a.checks, c) })
	if len(omitted) == 0 || len(a.options.Policy.Allow) == 0 {
		return nil
	}
	return check.Run(a.view, omitted, a.settings).Found
}

// likelyUsers asks for what lies beside each object: its own kind, and the built-in kinds that refer to others.
func likelyUsers(s *graph.Snapshot, objects []*graph.Object) []graph.Want {
	var wants []graph.Want
	for _, o := range objects {
		for _, kind := range slices.Concat(graph.Referrers, []schema.GroupKind{graph.Endpoints, o.Resource.GroupKind}) {
			if r := s.Resource(kind); r != nil && (r.Namespaced || o.Namespace == "") {
				wants = append(wants, graph.Want{Resource: r, Scope: graph.Scope{Namespace: o.Namespace}})
			}
		}
	}
	return wants
}

func (a *audit) archive() *prune.Archive {
	name, uid := a.identity()
	return &prune.Archive{Vault: a.options.Prune.Vault, Cluster: name, ClusterUID: uid}
}
