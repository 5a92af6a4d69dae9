package audit

import (
	"context"
	"errors"
	"time"

	"auditor/audit/internal/prune"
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
	// After is how long it must have stood unchanged since a run with these options gave its date. Zero lets one run decide.
	After time.Duration
	// Max is the most objects to delete. A larger plan deletes nothing.
	Max int
	// Vault holds the backups, and the record of what was restored. It may be nil for a plan that is only shown.
	Vault Vault
	// BackupRetention is how long backups are kept. Zero keeps them for ever.
	BackupRetention time.Duration
	// Choice, if set, plans for those findings, with their dependents, in place of the prune rules. After and Max do not apply.
	Choice *Choice
	// Reviewed, if set, plans only its steps, and of them only those that are unchanged and pass every guard. Its cluster
	// must be the source. After and Max do not apply, and neither does [Options.MinAge] to its objects.
	Reviewed *Plan
}

// Refusal is set if the plan is larger than [PruneOptions.Max]. [Prune] returns it too.
func (r *Result) Refusal() error {
	if r.audit.Plan == nil {
		return nil
	}
	return r.audit.Plan.Refusal
}

// SkipPrune gives up the plan, and records why in the report.
func (r *Result) SkipPrune(reason string) {
	if plan := r.audit.Plan; plan != nil {
		plan.Skip(reason)
		r.Report.Actions = plan.Actions()
	}
}

// Prune carries out the plan of a run on a [*Cluster], and records each outcome in its report. It audits afresh,
// backs up each object and reads the backup back, and deletes only what has not changed. Store the report first.
// It also updates [Result.Memory]: an object that a later look spares begins its wait again.
func Prune(ctx context.Context, result *Result) error {
	if result.cluster == nil {
		return errors.New("only a run on a live cluster, with prune options and a vault, can be pruned")
	}
	if refusal := result.Refusal(); refusal != nil {
		return refusal
	}
	pruneErr := result.audit.Prune(ctx, result.cluster.client, result.Report)
	memory, err := result.audit.Memory()
	if err == nil {
		result.Memory = memory
	}
	return errors.Join(pruneErr, err)
}
