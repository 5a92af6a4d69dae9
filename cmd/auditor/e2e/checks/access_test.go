package checks

import "testing"

const tenant = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: lister, namespace: tenant}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: lister, namespace: tenant}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: lister, namespace: tenant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: lister}
subjects: [{kind: ServiceAccount, name: lister, namespace: tenant}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: team, namespace: tenant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: team}]
`

const tenantFaults = `
apiVersion: v1
kind: ConfigMap
metadata: {name: child, namespace: tenant, ownerReferences: [{apiVersion: apps/v1beta2, kind: Deployment, name: removed, uid: dead}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: election, namespace: tenant}
spec: {holderIdentity: removed, leaseDurationSeconds: 15, renewTime: "2024-01-01T00:00:00.000000Z"}
`

func TestUserConfinedToANamespace(t *testing.T) {
	plane := sharedPlane(t, "tenant")
	plane.Apply(t, tenant)
	if _, err := plane.Run("", "helm", "install", "shop", "testdata/chart", "-n", "tenant"); err != nil {
		t.Fatal(err)
	}
	flags := []string{"-n", "tenant", "--kubeconfig", plane.ServiceAccountKubeconfig(t, "tenant", "lister")}
	expect(t, run(t, plane, flags...))
	plane.Apply(t, tenantFaults)
	expect(t, run(t, plane, flags...), "dangling-owner ConfigMap tenant/child", "stale-leader-lock Lease tenant/election")
}
