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

func TestTheWaitDoesNotRunWhileAnObjectIsInUse(t *testing.T) {
	const child = `
--- {apiVersion: v1, kind: Namespace, metadata: {name: default}}
--- {apiVersion: v1, kind: ConfigMap, metadata: {name: child, uid: child, resourceVersion: "1", ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]}}`
	const user = `
--- {apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {volumes: [{name: v, configMap: {name: child}}]}}`
	for earlier, due := range map[string]bool{child: true, child + user: false} {
		memory := auditOn(t, 0, earlier, audit.Options{}).Memory
		result := auditOn(t, 8, child, audit.Options{Memory: memory, Prune: &audit.PruneOptions{After: 7 * 24 * time.Hour, Max: 1}})
		if plans(result) != due {
			t.Errorf("after %s\nthe plan is %+v", earlier, result.Report.Actions)
		}
	}
}
