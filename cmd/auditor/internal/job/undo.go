package job

import "auditor/internal/shellwords"

// addUndo gives each deletion its restore command, which then stays right even if a later run has to announce it.
func (r *run) addUndo() {
	undo := shellwords.Join("auditor", "restore", r.report.Run.ID, "--cluster", r.ref.Cluster, "--store", r.StoreLocation)
	for i := range r.report.Actions {
		if action := &r.report.Actions[i]; action.Removed() {
			action.Undo = undo
		}
	}
}
