package cases

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"auditor/report"
)

// GradeRuns audits the cases and grades them. Those with no config or dump of their own share one run.
// The function runs the auditor, against the plane that holds the cases unless they are dumps.
func GradeRuns(t testing.TB, cases []Case, options Options, audit func(args ...string) *report.Report) Result {
	t.Helper()
	var total Result
	grade := func(cases []Case, flags ...string) {
		result := Grade(cases, audit(append(options.Args(), flags...)...), options)
		total.Wanted, total.Faults = total.Wanted+result.Wanted, append(total.Faults, result.Faults...)
	}
	if plain := slices.DeleteFunc(slices.Clone(cases), Case.RunsApart); len(plain) > 0 {
		grade(plain)
	}
	for _, c := range cases {
		if c.RunsApart() {
			grade([]Case{c}, c.flags(t)...)
		}
	}
	return total
}

// RunsApart reports whether the case needs a run of its own.
func (c Case) RunsApart() bool { return c.Config != "" || c.Dump != "" }

// flags writes the case's config and dump to files, and returns the flags that name them.
func (c Case) flags(t testing.TB) []string {
	t.Helper()
	write := func(name, content string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	var flags []string
	if c.Config != "" {
		flags = append(flags, "--config", write("config.yaml", c.Config))
	}
	if c.Dump != "" {
		flags = append(flags, "--from", write("dump.yaml", c.Manifests))
	}
	if c.Dump == "complete" {
		flags = append(flags, "--complete")
	}
	return flags
}
