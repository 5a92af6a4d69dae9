package chart_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
)

func TestAPruneRuleNeedsTheRightToDelete(t *testing.T) {
	const (
		jobs     = "{apiGroup: batch, resources: [jobs]}"
		policies = "{apiGroup: acme.io, resources: [policies]}"
	)
	for _, row := range []struct{ rule, granted, refusal string }{
		{rule: "kinds: [cm, Lease, endpoints.v1]"},
		{rule: "kinds: [Secret]", refusal: `add {apiGroup: "", resources: [secrets]}`},
		{rule: "kinds: [Job]", granted: "{apiGroup: acme.io, resources: [jobs]}", refusal: `{apiGroup: "batch", resources: [jobs]}`},
		{rule: "kinds: [jobs.batch], reasons: [finished], olderThan: 30d, keepLast: 3", granted: jobs},
		{rule: "kinds: [Job], withDependents: true", granted: jobs, refusal: "delete pods"},
		{rule: "kinds: [Job], withDependents: true", granted: jobs + ", {apiGroup: '', resources: [pods]}"},
		{rule: "kinds: [Policy, policies.acme.io]", granted: policies},
		{rule: "kinds: [Policy.other.io]", granted: policies, refusal: "cannot delete Policy.other.io"},
	} {
		values := claim + "prune: {enabled: true, extraResources: [" + row.granted + "]}\npruneRules: [{checks: [unused], " + row.rule + "}]"
		if out, err := offline(t, values, "template"); (err != nil) != (row.refusal != "") || !strings.Contains(out, row.refusal) {
			t.Errorf("%s with %s: %v: %.300s", row.rule, row.granted, err, out)
		}
	}
	// Neither of these makes a role that could be wrong.
	render(t, "pruneRules: [{checks: [unused], kinds: [Secret]}]")
	render(t, prune+claim+"rbac: {create: false}\npruneRules: [{checks: [unused], kinds: [Secret]}]")
}

func TestTheChartKnowsTheBuiltinKinds(t *testing.T) {
	const source = "../../audit/internal/kinds/builtin.json"
	want, sourceErr := os.ReadFile(source)
	got, err := os.ReadFile("../auditor/files/kinds.json")
	if err := errors.Join(sourceErr, err); err != nil || !bytes.Equal(got, want) {
		t.Errorf("files/kinds.json is not a copy of %s (%v)", source, err)
	}
}
