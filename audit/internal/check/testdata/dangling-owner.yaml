--- {kind: Deployment, metadata: {name: web}}
--- {kind: Ingress, metadata: {name: shop, annotations: {redirect: elsewhere}}}
--- {kind: Namespace, metadata: {name: default}}
# want dangling-owner owner-gone warning
--- {kind: ConfigMap, metadata: {name: gone, ownerReferences: [{kind: Deployment, name: removed}]}}
# want dangling-owner owner-gone error
--- {kind: PersistentVolumeClaim, metadata: {name: data, ownerReferences: [{kind: Deployment, name: removed}]}}
# want dangling-owner owner-recreated error
--- {kind: Secret, metadata: {name: ca, ownerReferences: [{kind: Deployment, name: web, uid: earlier}]}}
# want dangling-owner owner-kind-removed
--- {kind: ConfigMap, metadata: {name: cache, ownerReferences: [{apiVersion: cache.test/v1, kind: Cache, name: sessions}]}}
# A retired version of a kind that is served: the owner is looked for at the new one.
# want dangling-owner owner-gone
--- {kind: ConfigMap, metadata: {name: retired, ownerReferences: [{apiVersion: networking.k8s.io/v1beta1, kind: Ingress, name: removed}]}}
# want dangling-owner owner-gone warning
--- {kind: Secret, metadata: {name: half, ownerReferences: [{kind: Deployment, name: web}, {apiVersion: extensions/v1beta1, kind: Ingress, name: removed}]}}
# want dangling-owner owner-gone
--- {kind: Lease, metadata: {name: n1, namespace: kube-node-lease, ownerReferences: [{kind: Node, name: n1}]}}

# Healthy.
--- {kind: ConfigMap, metadata: {name: owned, ownerReferences: [{kind: Deployment, name: web, controller: true}]}}
--- {kind: ConfigMap, metadata: {name: lower-case, ownerReferences: [{apiVersion: apps/v1, kind: deployment, name: web}]}}
--- {kind: ConfigMap, metadata: {name: of-namespace, ownerReferences: [{kind: Namespace, name: default}]}}
# An owner that its own finalizer holds is still there.
--- {apiVersion: db.test/v1, kind: Database, metadata: {name: db, deletionTimestamp: '2026-01-01T11:59:00Z', finalizers: [db.test/backup]}}
--- {kind: Secret, metadata: {name: login, ownerReferences: [{apiVersion: db.test/v1, kind: Database, name: db}]}}
