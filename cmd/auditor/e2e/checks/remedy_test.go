package checks

import (
	"fmt"
	"strings"
	"testing"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

func TestRemediesClearTheirFindings(t *testing.T) {
	t.Parallel()
	plane := controlplane.Start(t, controlplane.Options{}) // A collector would take the evidence away.
	create := func(name, metadata string) string {
		plane.Apply(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: "+name+", namespace: default, "+metadata+"}}")
		return plane.Kubectl(t, "get", "configmap", name, "-o", "jsonpath={.metadata.uid}")
	}
	ref := func(name, uid string) string {
		return "apiVersion: v1, kind: ConfigMap, name: " + name + ", uid: " + uid
	}
	owners := func(refs ...string) string { return "ownerReferences: [{" + strings.Join(refs, "}, {") + "}]" }
	parent, second := create("parent", ""), create("second", "")
	create("gone", owners(ref("a", "dead-a"), ref("parent", parent), ref("b", "dead-b")))
	create("recreated", owners(ref("parent", "earlier")))
	create("kind-removed", owners("apiVersion: removed.test/v1, kind: Cache, name: a, uid: dead"))
	create("wrong-name", owners(ref("misspelt", parent)))
	create("wrong-kind", owners("apiVersion: apps/v1, kind: Deployment, name: parent, uid: "+parent))
	create("old-version", owners("apiVersion: v1beta3, kind: ConfigMap, name: parent, uid: "+parent))
	create("shared", owners(ref("parent", parent)+", controller: true", ref("second", second)))
	create("self", owners(ref("self", create("self", ""))))
	create("deadlocked", owners(ref("deadlocked", create("deadlocked", ""))+", blockOwnerDeletion: true"))
	create("held", "finalizers: [example.test/hold]")
	plane.Apply(
		t,
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: kube-public, "+owners(ref("parent", parent))+"}}\n---\n"+
			`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "--it's $(a) role", `+owners(ref("parent", parent))+"}}",
	)
	plane.Kubectl(t, "delete", "configmap", "deadlocked", "--cascade=foreground", "--wait=false")
	plane.Kubectl(t, "delete", "configmap", "held", "--wait=false")

	argoLetsGo(t, plane, owners(ref("parent", parent)+", controller: true"))

	checks := []string{"--checks", "dangling-owner,invalid-owner,shared-owner,stuck-deletion"}
	before := expect(t, run(t, plane, checks...),
		"dangling-owner ConfigMap default/gone", "dangling-owner ConfigMap default/recreated", "dangling-owner ConfigMap default/kind-removed",
		"invalid-owner ConfigMap default/wrong-name", "invalid-owner ConfigMap default/wrong-kind", "invalid-owner ConfigMap default/old-version",
		"invalid-owner ConfigMap default/self", "invalid-owner ConfigMap kube-public/far", "invalid-owner ClusterRole --it's $(a) role",
		"shared-owner ConfigMap default/shared", "stuck-deletion ConfigMap default/deadlocked", "stuck-deletion ConfigMap default/held")
	for _, f := range before.Findings {
		if _, err := plane.Run("", "sh", "-c", f.Remedy.Command); err != nil {
			t.Errorf("%s: %v", f.Object, err)
		}
	}
	plane.StartControllers(t)
	testtools.Eventually(t, func() error {
		if left := plane.Kubectl(t, "get", "configmap", "deadlocked", "held", "--ignore-not-found", "-o", "name"); left != "" {
			return fmt.Errorf("still there: %s", left)
		}
		return nil
	})
	expect(t, run(t, plane, checks...))
	// The collector has spared all that was mended.
	plane.Kubectl(t, "get", "configmap", "gone", "recreated", "kind-removed", "wrong-name", "wrong-kind", "old-version", "shared", "self")
	plane.Kubectl(t, "get", "configmap", "far", "-n", "kube-public")

	create("held", "finalizers: [example.test/hold]")
	for _, f := range before.Findings {
		if f.Object.Name != "held" {
			continue
		}
		if _, err := plane.Run("", "sh", "-c", f.Remedy.Command); err == nil {
			t.Error("an old report's command changed a new object of the same name")
		}
	}
}
