package check_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"auditor/audit"
	"auditor/report"
)

func TestACheckAloneFindsWhatItDoesAmongAll(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		f := parse(t, read(t, filepath.Base(path)))
		all := withoutCauses(f.run(t, true, audit.Options{}).Report.Findings)
		for _, c := range audit.Checks() {
			want := slices.DeleteFunc(slices.Clone(all), func(finding report.Finding) bool { return finding.Check != c.Name })
			if got := withoutCauses(f.run(t, true, audit.Options{Checks: []string{c.Name}}).Report.Findings); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %s alone gives\n%v\nwant\n%v", path, c.Name, got, want)
			}
		}
	}
}

// withoutCauses clears what hangs on the other findings of a run.
func withoutCauses(findings []report.Finding) []report.Finding {
	for i := range findings {
		findings[i].Cause, findings[i].Holds = "", report.Holds{}
	}
	return findings
}
