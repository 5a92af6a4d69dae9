package history

import (
	"context"
	"encoding/json"

	"auditor/report"
	"auditor/sinks"
)

// ApplyTrigger marks a run that carries out a reviewed plan.
const ApplyTrigger = "apply"

// knowsWhatIsDue holds for every prune but that of a reviewed plan, which gives no dates.
func knowsWhatIsDue(r *report.Report) bool { return r.Run.Trigger != ApplyTrigger }

// SaveMemory replaces the memory that [History.Save] kept, with what a prune's later looks have added to it.
func (h *History) SaveMemory(ctx context.Context, memory json.RawMessage) error {
	if h.saved == nil || h.saved.head == nil || h.saved.head.Memory == "" {
		return nil
	}
	return PutRecord(ctx, h.store, h.keys.Memory(h.saved.head.Memory), &memory, sinks.AnyVersion)
}
