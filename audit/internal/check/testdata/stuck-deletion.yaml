# want stuck-deletion finalizer error
--- {kind: Namespace, metadata: {name: kafka, deletionTimestamp: '2026-01-01T00:00:00Z'}}
# want stuck-deletion finalizer warning
--- {apiVersion: kafka.test/v1, kind: Topic, metadata: {name: orders, namespace: kafka, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [strimzi.io/topic-operator]}}
# want stuck-deletion finalizer error
--- {kind: CustomResourceDefinition, metadata: {name: topics.kafka.test, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [customresourcecleanup.apiextensions.k8s.io]}, spec: {group: kafka.test, names: {kind: Topic, plural: topics}, versions: [{name: v1, served: true}]}, status: {conditions: [{type: Established, status: 'True'}]}}
# want stuck-deletion deadlock error
--- {kind: ConfigMap, metadata: {name: self, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [foregroundDeletion], ownerReferences: [{kind: ConfigMap, name: self, blockOwnerDeletion: true}]}}
# want stuck-deletion deadlock
--- {kind: ConfigMap, metadata: {name: a, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [foregroundDeletion], ownerReferences: [{kind: ConfigMap, name: b, blockOwnerDeletion: true}]}}
# want stuck-deletion deadlock
--- {kind: ConfigMap, metadata: {name: b, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [foregroundDeletion], ownerReferences: [{kind: ConfigMap, name: a, blockOwnerDeletion: true}]}}
# want stuck-deletion unresolvable-reference
--- {kind: Deployment, metadata: {name: web, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [foregroundDeletion]}}
# want invalid-owner unserved-version
--- {kind: ConfigMap, metadata: {name: routes, ownerReferences: [{apiVersion: apps/v1beta2, kind: Deployment, name: web, blockOwnerDeletion: true}]}}
# want stuck-deletion volume-in-use
--- {kind: PersistentVolumeClaim, metadata: {name: data, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [kubernetes.io/pvc-protection]}}
--- {kind: Pod, metadata: {name: db}, spec: {nodeName: n1, volumes: [{persistentVolumeClaim: {claimName: data}}]}}
# want stuck-deletion volume-in-use
--- {kind: PersistentVolume, metadata: {name: disk, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [kubernetes.io/pv-protection]}, spec: {claimRef: {namespace: default, name: data}}}
# want stuck-deletion node-unresponsive
--- {kind: Pod, metadata: {name: lost, deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: {nodeName: n2}}
# want stuck-deletion finalizer
--- {kind: Pod, metadata: {name: counted, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [batch.kubernetes.io/job-tracking], ownerReferences: [{kind: Job, name: removed}]}, status: {phase: Succeeded}}
# want stuck-deletion controller-stalled
--- {kind: Secret, metadata: {name: idle, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [orphan]}}

# Healthy: not being deleted, only just deleted, and waiting for a Pod with a long grace period.
--- {apiVersion: kafka.test/v1, kind: Topic, metadata: {name: live, finalizers: [strimzi.io/topic-operator]}}
--- {kind: Secret, metadata: {name: recent, deletionTimestamp: '2026-01-01T11:50:00Z', finalizers: [example.test/hold]}}
--- {kind: StatefulSet, metadata: {name: slow, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [foregroundDeletion]}}
--- {kind: Pod, metadata: {name: slow-0, deletionTimestamp: '2026-01-02T00:00:00Z', ownerReferences: [{kind: StatefulSet, name: slow, blockOwnerDeletion: true}]}, spec: {nodeName: n1}}
--- {kind: Node, metadata: {name: n2}}
# want stuck-deletion controller-stalled
--- {kind: Pod, metadata: {name: nodeless, deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: {nodeName: removed}}
# want stuck-deletion content-undeletable
--- {kind: Namespace, metadata: {name: refused, deletionTimestamp: '2026-01-01T00:00:00Z'}, status: {conditions: [{type: NamespaceDeletionContentFailure, status: 'True', message: a webhook denied it}]}}
# want stuck-deletion finalizer
--- {kind: Namespace, metadata: {name: foreign, deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: {finalizers: [example.com/origin]}}
