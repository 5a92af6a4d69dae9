# The operator's Deployment is gone, and its lock has expired.
# want unused operator-gone
--- {kind: ServiceAccount, metadata: {name: manager, namespace: mill}}
# want unused operator-gone
--- {kind: ClusterRoleBinding, metadata: {name: mill}, roleRef: {kind: ClusterRole, name: mill}, subjects: [{kind: ServiceAccount, namespace: mill, name: manager}]}
# want unused operator-gone
--- {kind: ClusterRole, metadata: {name: mill}, rules: [{apiGroups: [mill.test], resources: [wheels, wheels/status], verbs: [update]}]}
# want unused operator-gone
--- {kind: ClusterRole, metadata: {name: mill-view, labels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}}, rules: [{apiGroups: [mill.test], resources: [wheels], verbs: [get]}]}
# want unused operator-gone
--- {kind: CustomResourceDefinition, metadata: {name: wheels.mill.test}, spec: {group: mill.test, names: {kind: Wheel, plural: wheels}, versions: [{name: v1, served: true}]}, status: {conditions: [{type: Established, status: 'True'}]}}
# want unused operator-gone
--- {apiVersion: mill.test/v1, kind: Wheel, metadata: {name: first, finalizers: [mill.test/stop]}}
# want stale-leader-lock expired
--- {kind: Lease, metadata: {name: leader, namespace: mill}, spec: {holderIdentity: manager-1, leaseDurationSeconds: 15, renewTime: '2025-12-01T00:00:00.000000Z'}}
# What a resource of it owns goes on running, and keeps what the resource names.
# want unused operator-gone
--- {apiVersion: mill.test/v1, kind: Wheel, metadata: {name: second}, spec: {login: wheel-login}}
--- {kind: Deployment, metadata: {name: turner, ownerReferences: [{apiVersion: mill.test/v1, kind: Wheel, name: second, controller: true}]}}
--- {kind: Secret, metadata: {name: wheel-login}}
