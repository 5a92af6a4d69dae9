package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/prune"
	"auditor/audit/internal/source/kube"
	"auditor/report"
)

// Prune carries out the audit's plan, and records each outcome in its report.
func (a *Audit) Prune(ctx context.Context, client *kube.Client, r *report.Report) error {
	planner := &replanner{first: a}
	executor := &prune.Executor{Client: client, Archive: a.archive(), Run: r.Run.ID, Planner: planner}
	err := executor.Execute(ctx, a.Plan)
	r.Actions = a.Plan.Actions()
	if planner.fresh != nil { // A gap that stopped the prune belongs in the report.
		for _, gap := range planner.fresh.gaps() {
			if !slices.ContainsFunc(
				r.Gaps,
				func(known report.Gap) bool { return known.Resource == gap.Resource && known.Namespace == gap.Namespace },
			) {
				r.Gaps = append(r.Gaps, gap)
			}
		}
	}
	if err != nil {
		return err
	}
	if err := a.archive().Expire(ctx, a.seen, a.config.Prune.BackupRetention); err != nil {
		return fmt.Errorf("remove old backups: %w", err)
	}
	return nil
}

// replanner is the [prune.Planner] of one prune.
type replanner struct{ first, fresh *Audit }

func (p *replanner) PlanAfresh(ctx context.Context) (plan *prune.Plan, err error) {
	if p.fresh, err = Run(ctx, p.first.source, p.first.config); err != nil {
		return nil, err
	}
	// The backups must name the cluster that the objects are deleted from.
	_, uid := p.first.identity()
	if system := p.fresh.seen.Get(graph.Namespace, "", metav1.NamespaceSystem); system != nil && system.UID != uid {
		return nil, errors.New("the cluster's identity could not be read, or has changed since the run began")
	}
	return p.fresh.Plan, nil
}

func (p *replanner) PlanAround(ctx context.Context, objects []*graph.Object) (*prune.Plan, error) {
	p.fresh.reader.Fetch(ctx, likelyUsers(p.fresh.seen, objects), false)
	err := p.fresh.settle(ctx)
	return p.fresh.Plan, err
}

// likelyUsers asks for what lies beside each object: its own kind, and the built-in kinds that refer to others.
func likelyUsers(s *graph.Snapshot, objects []*graph.Object) []graph.Want {
	var wants []graph.Want
	for _, o := range objects {
		for _, kind := range slices.Concat(graph.Referrers, []schema.GroupKind{graph.Endpoints, graph.ConfigMap, o.Resource.GroupKind}) {
			if r := s.Resource(kind); r != nil && (r.Namespaced || o.Namespace == "") {
				wants = append(wants, graph.Want{Resource: r, Scope: graph.Scope{Namespace: o.Namespace}})
			}
		}
	}
	return wants
}

func (a *Audit) archive() *prune.Archive {
	name, uid := a.identity()
	return &prune.Archive{Vault: a.config.Prune.Vault, Cluster: name, ClusterUID: uid}
}
