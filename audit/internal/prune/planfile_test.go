package prune_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"auditor/audit/internal/prune"
	"auditor/report"
)

func planWith(text string) *prune.File {
	return &prune.File{
		Version: 1, Cluster: prune.FileCluster{Name: text, UID: "uid"},
		Steps:  []prune.FileStep{{Object: report.Object{APIVersion: "v1", Kind: "Pod", Name: text}, ResourceVersion: "7", Why: text}},
		Manual: []report.Remedy{{Summary: text, Command: text}},
	}
}

// The text is tried as a plan, and as the names in one: a name must not be able to add a step, or hide one from its reviewer.
func FuzzAPlanReadsAsItWasWritten(f *testing.F) {
	for _, text := range []string{"web", "a\"}}\n  - {object: {name: b", "\u2028\x00'#", string(planWith("web").YAML()), `{"version": 1}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plans := []*prune.File{planWith(string([]rune(text)))}
		if plan, err := prune.ReadFile([]byte(text)); err == nil {
			plans = append(plans, plan)
		}
		for _, plan := range plans {
			again, err := prune.ReadFile(plan.YAML())
			if diff := cmp.Diff(plan, again, cmpopts.EquateEmpty()); err != nil || diff != "" {
				t.Errorf("%s\nreads back with %v:\n%s", plan.YAML(), err, diff)
			}
		}
	})
}
