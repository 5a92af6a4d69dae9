package report

import (
	"cmp"
	"slices"
)

// normalized returns a copy that fits the schema: it has a version and statuses, and no list is written as null.
func (r *Report) normalized() *Report {
	out := *r
	out.SchemaVersion = cmp.Or(r.SchemaVersion, SchemaVersion)
	out.Run.Checks = orEmpty(r.Run.Checks)
	out.Findings = normalizedFindings(r.Findings, New)
	out.Resolved = normalizedFindings(r.Resolved, Resolved)
	out.Unverified = normalizedFindings(r.Unverified, Unverified)
	out.Gaps = orEmpty(r.Gaps)
	out.Notices = orEmpty(r.Notices)
	out.Actions = orEmpty(r.Actions)
	out.NamespaceLabels = make(map[string]map[string]string, len(r.NamespaceLabels))
	for namespace, labels := range r.NamespaceLabels {
		if labels == nil {
			labels = map[string]string{}
		}
		out.NamespaceLabels[namespace] = labels
	}
	return &out
}

func (e *Explanation) normalized() *Explanation {
	out := *e
	out.SchemaVersion = cmp.Or(e.SchemaVersion, SchemaVersion)
	out.Owners = orEmpty(e.Owners)
	out.Dependents = orEmpty(e.Dependents)
	out.Users = orEmpty(e.Users)
	out.Findings = normalizedFindings(e.Findings, New)
	out.Gaps = orEmpty(e.Gaps)
	out.Forecast = e.Forecast.normalized()
	out.Alternatives = nil
	for _, forecast := range e.Alternatives {
		out.Alternatives = append(out.Alternatives, forecast.normalized())
	}
	return &out
}

func (f Forecast) normalized() Forecast {
	f.Deleted = orEmpty(f.Deleted)
	f.Survives = orEmpty(f.Survives)
	f.Blocked = orEmpty(f.Blocked)
	f.Breaks = orEmpty(f.Breaks)
	f.DataLoss = orEmpty(f.DataLoss)
	return f
}

func normalizedFindings(findings []Finding, status Status) []Finding {
	out := slices.Clone(orEmpty(findings))
	for i := range out {
		finding := &out[i]
		finding.Status = cmp.Or(finding.Status, status)
		finding.Related = orEmpty(finding.Related)
		finding.Evidence = orEmpty(finding.Evidence)
	}
	return out
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
