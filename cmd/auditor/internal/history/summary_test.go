package history

import (
	"encoding/json"
	"fmt"
	"testing"

	"auditor/report"
)

func TestASummaryIsBoundedYetExact(t *testing.T) {
	const findings = 100_000
	for namespaces, omitted := range map[int]int{100: 0, findings: findings - maxNamespaces} {
		r := &report.Report{Findings: make([]report.Finding, findings)}
		for i := range r.Findings {
			r.Findings[i] = report.Finding{Check: "unused", Severity: report.Info, Status: report.New, Object: report.Object{
				APIVersion: "v1", Kind: "ConfigMap", Namespace: fmt.Sprintf("team-%06d", i*namespaces/findings), Name: fmt.Sprintf("settings-%06d", i),
			}}
		}
		s := summarize(r, &head{}, false)
		data, err := json.Marshal(s)
		if err != nil || len(data) > 1<<20 {
			t.Errorf("%d namespaces: %d bytes, %v", namespaces, len(data), err)
		}
		if s.Total.Infos != findings || s.Total.New.Total != findings || s.Omitted != omitted {
			t.Errorf("%d namespaces: %d infos, %d new, %d omitted", namespaces, s.Total.Infos, s.Total.New.Total, s.Omitted)
		}
		if tally := s.Namespaces["team-000099"]; tally.New.Total != findings/namespaces || len(tally.New.Entries) == 0 {
			t.Errorf("%d namespaces: the hundredth has %+v", namespaces, tally.New)
		}
	}
}
