package prune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/kube"
	"auditor/report"
)

// A deletion spares dependents by way of the orphan finalizer, which the collector takes a moment to remove.
const (
	finishWait = 10 * time.Second
	finishPoll = 250 * time.Millisecond
)

// Executor carries out one plan.
type Executor struct {
	Client  *kube.Client
	Archive *Archive
	Run     string
	Planner Planner
}

// Planner plans again, so that only what is still dead is deleted.
type Planner interface {
	// PlanAfresh reads the whole cluster again.
	PlanAfresh(context.Context) (*Plan, error)
	// PlanAround lists again only what could have begun to use the objects since PlanAfresh.
	PlanAround(context.Context, []*graph.Object) (*Plan, error)
}

// Execute gives every planned step its outcome. Only what each later plan still holds, unchanged, is deleted.
func (e *Executor) Execute(ctx context.Context, plan *Plan) error {
	if len(plan.Planned()) == 0 {
		return nil
	}
	fresh, err := e.Planner.PlanAfresh(ctx)
	if err != nil {
		return plan.abandon(fmt.Errorf("audit afresh: %w", err))
	}
	if plan.keepAgreed(fresh); fresh.Refusal != nil {
		return fresh.Refusal
	}
	backedUp := plan.Planned()
	defer e.dropNeedlessBackups(ctx, backedUp)
	var subjects []*graph.Object
	for _, step := range backedUp {
		if err := e.backUp(ctx, step); err != nil {
			step.Outcome, step.Reason = report.Failed, err.Error()
			return plan.abandon(fmt.Errorf("%s: %w", step.Object, err))
		}
		subjects = append(subjects, step.Subject)
	}
	if fresh, err = e.Planner.PlanAround(ctx, subjects); err != nil {
		return plan.abandon(fmt.Errorf("look again for users: %w", err))
	}
	plan.keepAgreed(fresh)

	var faults []error
	for _, step := range plan.Planned() {
		if ctx.Err() != nil {
			step.Outcome, step.Reason = report.Skipped, "the run was stopped first"
		} else if err := e.delete(ctx, step); err != nil {
			step.Outcome, step.Reason = report.Failed, err.Error()
			faults = append(faults, fmt.Errorf("prune %s: %w", step.Object, err))
		}
	}
	e.awaitRemoval(ctx, backedUp)
	if len(faults) > 1 {
		return fmt.Errorf("%w; %d more failed", faults[0], len(faults)-1)
	}
	return errors.Join(append(faults, ctx.Err())...)
}

// Skip gives up every planned step.
func (p *Plan) Skip(reason string) {
	for _, step := range p.Planned() {
		step.Outcome, step.Reason = report.Skipped, reason
	}
}

func (p *Plan) abandon(err error) error {
	p.Skip("the prune was abandoned: " + err.Error())
	return fmt.Errorf("nothing was pruned: %w", err)
}

// keepAgreed skips each planned step that a later plan does not have too, for the same state of the same object.
func (p *Plan) keepAgreed(later *Plan) {
	steps := map[string]Step{}
	for _, step := range later.Steps {
		steps[step.Subject.UID] = step
	}
	for _, step := range p.Planned() {
		again, found := steps[step.Subject.UID]
		switch {
		case !found && later.Blocked != "":
			step.Outcome, step.Reason = report.Skipped, "on a second look, "+later.Blocked
		case !found:
			step.Outcome, step.Reason = report.Skipped, "on a second look it is gone, replaced or no longer a finding"
		case again.Subject.ResourceVersion != step.Subject.ResourceVersion:
			step.Outcome, step.Reason = report.Skipped, changedSincePlan
		case again.Outcome != report.Planned:
			step.Outcome, step.Reason = report.Skipped, "on a second look, "+again.Reason
		}
	}
}

const changedSincePlan = "it has changed since the plan was made"

func resourceOf(o *graph.Object) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: o.Resource.Group, Version: o.Resource.Versions[0], Resource: o.Resource.Plural}
}

func (e *Executor) backUp(ctx context.Context, step *Step) error {
	o := step.Subject
	whole, err := e.Client.Get(ctx, resourceOf(o), o.Namespace, o.Name)
	if err != nil {
		return err
	}
	if whole == nil || string(whole.GetUID()) != o.UID || whole.GetResourceVersion() != o.ResourceVersion {
		step.Outcome, step.Reason = report.Skipped, changedSincePlan
		return nil
	}
	return e.Archive.save(ctx, &Backup{Run: e.Run, At: e.Client.Now(), Reason: step.Reason, Resource: o.Resource.Plural, Object: whole})
}

// dropNeedlessBackups keeps restore from offering what was spared, or was stored wrong. Once a request was sent the
// backup stays, whatever the answer: client-go may have repeated it, and been refused because of the first.
func (e *Executor) dropNeedlessBackups(ctx context.Context, steps []*Step) {
	for _, step := range steps {
		if !step.sent {
			if e.Archive.Vault.Delete(ctx, e.Archive.backupKey(e.Run, step.Subject.UID)) != nil {
				return // A spare backup is harmless, and expires with the rest.
			}
		}
	}
}

func (e *Executor) delete(ctx context.Context, step *Step) error {
	o := step.Subject
	step.sent = true
	switch err := e.Client.Delete(ctx, resourceOf(o), o.Namespace, o.Name, o.UID, o.ResourceVersion); {
	case errors.Is(err, kube.ErrChanged):
		step.Outcome, step.Reason = report.Skipped, changedSincePlan
	case errors.Is(err, kube.ErrGone):
		step.Outcome, step.Reason = report.Skipped, "it was already gone"
	case err != nil && !e.tookEffect(ctx, o):
		return err
	default:
		step.Outcome = report.Terminating
	}
	return nil
}

// tookEffect tells a deletion whose answer was lost from one that failed.
func (e *Executor) tookEffect(ctx context.Context, o *graph.Object) bool {
	whole, err := e.Client.Get(ctx, resourceOf(o), o.Namespace, o.Name)
	return err == nil && (whole == nil || string(whole.GetUID()) != o.UID || whole.GetDeletionTimestamp() != nil)
}

// awaitRemoval turns "terminating" into "deleted" for each object that is seen to go.
func (e *Executor) awaitRemoval(ctx context.Context, steps []*Step) {
	pending := slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return step.Outcome != report.Terminating })
	deadline := time.Now().Add(finishWait)
	for pause := finishPoll; len(pending) > 0 && ctx.Err() == nil && time.Now().Before(deadline); pause *= 2 {
		select {
		case <-ctx.Done():
		case <-time.After(min(pause, time.Until(deadline))):
		}
		pending = slices.DeleteFunc(pending, func(step *Step) bool {
			o := step.Subject
			whole, err := e.Client.Get(ctx, resourceOf(o), o.Namespace, o.Name)
			if err == nil && (whole == nil || string(whole.GetUID()) != o.UID) {
				step.Outcome = report.Deleted
			}
			return step.Outcome == report.Deleted
		})
	}
	for _, step := range pending {
		step.Reason += "; it goes once the garbage collector has released its dependents, if it has any"
	}
}
