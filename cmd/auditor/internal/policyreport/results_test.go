package policyreport

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"

	"auditor/report"
)

func TestACrowdedReportFitsAndLeadsWithWhatIsUrgent(t *testing.T) {
	r := &report.Report{Gaps: []report.Gap{{Resource: "secrets", Namespace: "shop"}, {Resource: "pods", Namespace: "shop", Accepted: true}}}
	for i := range 5000 {
		r.Findings = append(r.Findings, report.Finding{
			ID: fmt.Sprint(i), Severity: report.Info, Message: strings.Repeat("<", 100), Object: report.Object{Namespace: "shop"},
		})
	}
	r.Findings[4999].Severity, r.Findings[0].Baselined = report.Error, true
	r.Unverified = []report.Finding{{ID: "hidden", Status: report.Unverified, Severity: report.Info, Object: report.Object{Namespace: "shop"}}}
	kept, summary := arrange(resultsOf(r)["shop"])
	if want := (openreports.ReportSummary{Error: 2, Fail: 1, Warn: 4998, Skip: 1}); summary != want {
		t.Errorf("got %+v, want %+v", summary, want)
	}
	if kept[0].Policy != gapPolicy || kept[1].Properties["id"] != "hidden" || kept[2].Properties["id"] != "4999" {
		t.Errorf("it begins with %+v", kept[:3])
	}
	if data, err := json.Marshal(kept); err != nil || len(data) > 600<<10 || len(kept) < 100 {
		t.Errorf("%d results take %d bytes (%v)", len(kept), len(data), err)
	}
}

func TestNoReportIsWrittenToCallItsOwnCRDUnused(t *testing.T) {
	for name, want := range map[string]int{"clusterreports.openreports.io": 0, "reports.acme.example": 1} {
		unused := report.Finding{Check: "unused", Object: report.Object{Kind: "CustomResourceDefinition", Name: name}}
		if got := resultsOf(&report.Report{Findings: []report.Finding{unused}}); len(got) != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
