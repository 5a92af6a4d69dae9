package report

import (
	"cmp"
	"slices"
)

// normalized returns a copy that fits the schema: it has a version, and each finding has a status.
func (r *Report) normalized() *Report {
	out := *r
	out.SchemaVersion = cmp.Or(r.SchemaVersion, SchemaVersion)
	out.Findings = withStatus(r.Findings, New)
	out.Resolved = withStatus(r.Resolved, Resolved)
	out.Unverified = withStatus(r.Unverified, Unverified)
	return &out
}

func (e *Explanation) normalized() *Explanation {
	out := *e
	out.SchemaVersion = cmp.Or(e.SchemaVersion, SchemaVersion)
	out.Findings = withStatus(e.Findings, New)
	return &out
}

// withStatus copies the findings only if one lacks a status, as they may be most of the program's memory.
func withStatus(findings []Finding, status Status) []Finding {
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == "" }) {
		return findings
	}
	out := slices.Clone(findings)
	for i := range out {
		out[i].Status = cmp.Or(out[i].Status, status)
	}
	return out
}
