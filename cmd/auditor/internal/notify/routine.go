package notify

import (
	"slices"

	"auditor/internal/causeid"
	"auditor/report"
)

// dropRoutine takes out of the changes what only adds to a large cause that the channel knows, or takes from one that stands:
// one more finished Job is no news. Errors, warnings and whatever holds storage or a load balancer always are.
func dropRoutine(view *report.Report, heard map[string]report.Severity, changes *report.Changes) {
	known := map[string]int{}
	for i := range view.Findings {
		if f := &view.Findings[i]; f.Cause != "" && heard[f.ID] != "" {
			known[f.Cause]++
		}
	}
	routine := func(f report.Finding) bool {
		return f.Severity == report.Info && f.Holds == report.Holds{} && known[f.Cause] >= causeid.Many
	}
	changes.New, changes.Resolved = slices.DeleteFunc(changes.New, routine), slices.DeleteFunc(changes.Resolved, routine)
}
