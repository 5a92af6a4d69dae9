package report_test

import (
	"testing"

	"auditor/report"
)

func TestBaselineSetsAsideOnlyWhatStood(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(before *report.Report)
		want bool
	}{
		"unchanged":          {func(*report.Report) {}, true},
		"another name":       {func(r *report.Report) { r.Findings[0].ID = "other" }, false},
		"was milder":         {func(r *report.Report) { r.Findings[0].Severity = report.Info }, false},
		"was worse":          {func(r *report.Report) { r.Findings[0].Severity = report.Error }, true},
		"made again":         {func(r *report.Report) { r.Findings[0].Object.UID = "old" }, false},
		"a rebuilt cluster":  {func(r *report.Report) { r.Findings[0].Object.UID, r.Run.ClusterUID = "old", "old" }, true},
		"had no UID":         {func(r *report.Report) { r.Findings[0].Object.UID = "" }, true},
		"was unverified":     {func(r *report.Report) { r.Findings, r.Unverified = nil, r.Findings }, true},
		"was resolved":       {func(r *report.Report) { r.Findings, r.Resolved = nil, r.Findings }, false},
		"allowed for a time": {func(r *report.Report) { r.Findings[0].Allowed = &report.Allowed{Expires: fixtureTime} }, false},
	} {
		build := func() *report.Report {
			finding := fixtureFinding("orphan", report.Warning, report.New, fixtureObject("Job", "shop", "migrate"), "Left behind.")
			return &report.Report{Run: report.Run{ClusterUID: "cluster"}, Findings: []report.Finding{finding}}
		}
		before, now := build(), build()
		c.edit(before)
		now.ApplyBaseline(before)
		if got := now.Findings[0].Baselined; got != c.want || (now.Count(report.Warning) == 0) != c.want {
			t.Errorf("%s: baselined is %v, and %d count", name, got, now.Count(report.Warning))
		}
	}
}

func TestAPartialBaselineSaysSo(t *testing.T) {
	r := fixtureReport()
	r.Run.ClusterUID = "this"
	r.ApplyBaseline(&report.Report{Run: report.Run{Cluster: "staging", ClusterUID: "that", TooYoung: 2}, Gaps: []report.Gap{{Resource: "*"}}})
	mustContain(t, render(t, r, report.CSV, report.Options{}), "another cluster, staging", "left out 2 objects", "has 1 gap")
}
