package audit_test

import (
	"strings"
	"testing"
	"time"

	"auditor/audit"
	"auditor/report"
)

var firstDay = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)

func auditOn(t *testing.T, day int, manifests string, options audit.Options) *audit.Result {
	t.Helper()
	source := audit.Files(
		[]string{"-"},
		audit.FileOptions{Stdin: strings.NewReader(manifests), Complete: true, AsOf: firstDay.AddDate(0, 0, day)},
	)
	result, err := audit.Run(t.Context(), source, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func plans(result *audit.Result) bool {
	return len(result.Report.Actions) == 1 && result.Report.Actions[0].Outcome == report.Planned
}

func TestAnyPodThatCouldHoldALockSparesIt(t *testing.T) {
	const uuid = "0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d"
	for holder, spared := range map[string]bool{"op-" + uuid: true, "default/op": true, uuid: true,
		"node1_" + uuid: true, "node2_" + uuid: false, "other": false} {
		result := auditOn(t, 0, `
--- {apiVersion: v1, kind: Pod, metadata: {name: op, uid: `+uuid+`}, spec: {nodeName: node1, hostNetwork: true}}
--- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lock, uid: lock}, spec: {holderIdentity: `+holder+`, leaseDurationSeconds: 15, renewTime: "2024-01-01T00:00:00.000000Z"}}`,
			audit.Options{Prune: &audit.PruneOptions{Max: 1}})
		if plans(result) == spared {
			t.Errorf("holder %s: the plan is %+v", holder, result.Report.Actions)
		}
	}
}

func TestOnlyARunThatGivesTheDateBeginsTheWait(t *testing.T) {
	const (
		idle = `
--- {apiVersion: v1, kind: Namespace, metadata: {name: default}}
--- {apiVersion: v1, kind: ConfigMap, metadata: {name: child, uid: child, resourceVersion: "1",
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]}}`
		used = idle + `
--- {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {volumes: [{name: v, configMap: {name: child}}]}}`
		owning = idle + `
--- {apiVersion: v1, kind: Secret, metadata: {name: late, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: child, uid: child}]}}`
		unannounced = `{"version": 1, "sightings": {"child": {"resourceVersion": "1", "since": "2024-01-01T00:00:00Z"}}}`
	)
	prune := &audit.PruneOptions{After: 7 * 24 * time.Hour, Max: 1}
	type run struct {
		manifests string
		prune     *audit.PruneOptions
	}
	for name, row := range map[string]struct {
		memory string
		runs   []run
		due    bool
	}{
		"announced":                   {runs: []run{{idle, prune}}, due: true},
		"announced, then reported":    {runs: []run{{idle, prune}, {idle, nil}}, due: true},
		"only reported":               {runs: []run{{idle, nil}, {idle, nil}}},
		"seen by an earlier release":  {memory: unannounced},
		"in use at first":             {runs: []run{{used, prune}}},
		"in use during a report":      {runs: []run{{idle, prune}, {used, nil}}},
		"a dependent during a report": {runs: []run{{idle, prune}, {owning, nil}}},
		"a dependent during a prune":  {runs: []run{{idle, prune}, {owning, prune}}},
	} {
		memory := []byte(row.memory)
		for day, run := range row.runs {
			memory = auditOn(t, day, run.manifests, audit.Options{Memory: memory, Prune: run.prune}).Memory
		}
		result := auditOn(t, 9, idle, audit.Options{Memory: memory, Prune: prune})
		if actions := result.Report.Actions; plans(result) != row.due || !row.due && !actions[0].Due.Equal(firstDay.AddDate(0, 0, 16)) {
			t.Errorf("%s: the plan is %+v", name, actions)
		}
	}
}
