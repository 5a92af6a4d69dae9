package checks

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
)

// With no collector at work, the Pod outlives its ReplicaSet. The dump lists no Secrets, so the Pod's need of one is unknown.
const lostPod = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
---
apiVersion: v1
kind: Pod
metadata: {name: lost, namespace: default, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gone, uid: gone}]}
spec: {containers: [{name: a, image: none}, {name: b, image: none}], volumes: [{name: v, secret: {secretName: unlisted}}]}
`

func TestClusterInfoDumpIsReadAsKubectlWritesIt(t *testing.T) {
	plane := controlplane.Start(t, controlplane.Options{})
	plane.Apply(t, lostPod)
	for _, format := range []string{"json", "yaml"} {
		folder, file := t.TempDir(), filepath.Join(t.TempDir(), "dump.txt")
		plane.Kubectl(t, "cluster-info", "dump", "-A", "-o", format, "--output-directory", folder)
		if err := os.WriteFile(file, []byte(plane.Kubectl(t, "cluster-info", "dump", "-A", "-o", format)), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, path := range []string{folder, file} {
			got := e2e.Findings(run(t, plane, "--from", path, "--complete").Exits(t, 3).Report(t).Findings)
			if !slices.Equal(got, []string{"dangling-owner Pod default/lost"}) {
				t.Errorf("%s, from %s: got %v", format, path, got)
			}
		}
	}
}
