package audit

import (
	"auditor/audit/internal/engine"
	"auditor/audit/internal/prune"
	"auditor/report"
)

// Plan is a prune plan that a person can review, and pass back as [PruneOptions.Reviewed]. Its fields are Version, Cluster
// (Name and UID), Steps (Object, ResourceVersion and Why) and Manual. It marshals as JSON, and its method YAML gives that form.
type Plan = prune.File

// Choice holds the IDs of Findings and Causes that a person has picked from a report.
type Choice = engine.Choice

// ReadPlan reads a plan as YAML or JSON.
func ReadPlan(data []byte) (*Plan, error) { return prune.ReadFile(data) }

// Plan returns what the run would delete now, and the objects that it leaves out, each with the reason.
// It returns nil for a run without [Options.Prune].
func (r *Result) Plan() (plan *Plan, leftOut []report.Action) {
	if r.audit.Plan == nil {
		return nil, nil
	}
	return r.audit.PlanFile()
}
