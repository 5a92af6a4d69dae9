# Leftovers of kapp, OLM and Patroni, beside things that must not hide them or other cases' findings.
# want REPORT abandoned ConfigMap other-deployers/kapp-stray: no record holds its label's value
# want IGNORE ConfigMap other-deployers/kapp-live: the record below does
# want IGNORE ConfigMap other-deployers/shop.apps.k14s.io: kapp's record
# want REPORT abandoned ClusterRole other-deployers-v1: its ClusterServiceVersion is gone
# want IGNORE ClusterRole other-deployers-v2: its ClusterServiceVersion lives
# want REPORT stale-leader-lock Endpoints other-deployers/dead-config: Patroni's state, with no workload or claim left
# want REPORT stale-leader-lock Lease other-deployers/spring-k8s-leader-election-lock: expired, but applications share it
# want IGNORE ConfigMap other-deployers/of-corrupt: its release's record cannot be read
# want IGNORE Secret other-deployers/ledger: the StorageClass names it after the claim
# want REPORT unused Secret other-deployers/no-such-claim: the StorageClass's template cannot give this name
---
apiVersion: v1
kind: Namespace
metadata: {name: other-deployers}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterserviceversions.operators.coreos.com}
spec:
  group: operators.coreos.com
  scope: Namespaced
  names: {kind: ClusterServiceVersion, plural: clusterserviceversions}
  versions:
  - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: etcd.v2, namespace: other-deployers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: other-deployers-v1
  labels: {olm.owner: etcd.v1, olm.owner.kind: ClusterServiceVersion, olm.owner.namespace: other-deployers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: other-deployers-v2
  labels: {olm.owner: etcd.v2, olm.owner.kind: ClusterServiceVersion, olm.owner.namespace: other-deployers}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop.apps.k14s.io, namespace: other-deployers, labels: {kapp.k14s.io/is-app: ''}}
data: {spec: '{"labelKey":"kapp.k14s.io/app","labelValue":"1700000000000000002"}'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kapp-live, namespace: other-deployers, labels: {kapp.k14s.io/app: '1700000000000000002'}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kapp-stray, namespace: other-deployers, labels: {kapp.k14s.io/app: '1700000000000000001'}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: dead-config, namespace: other-deployers, labels: {cluster-name: dead}, annotations: {initialize: '7000000000000000003', config: '{}'}}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: spring-k8s-leader-election-lock, namespace: other-deployers}
spec: {holderIdentity: removed, leaseDurationSeconds: 15, renewTime: '2024-01-01T00:00:00.000000Z'}
---
apiVersion: v1
kind: Secret
metadata: {name: sh.helm.release.v1.corrupt.v1, namespace: other-deployers, labels: {owner: helm, name: corrupt, status: deployed, version: '1'}}
type: helm.sh/release.v1
stringData: {release: not a release}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: of-corrupt
  namespace: other-deployers
  annotations: {meta.helm.sh/release-name: corrupt, meta.helm.sh/release-namespace: other-deployers}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: other-deployers-keyed}
provisioner: csi.example.invalid
parameters: {csi.storage.k8s.io/node-stage-secret-name: '${pvc.name}', csi.storage.k8s.io/node-stage-secret-namespace: '${pvc.namespace}'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: ledger, namespace: other-deployers}
spec: {storageClassName: other-deployers-keyed, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Secret
metadata: {name: ledger, namespace: other-deployers}
---
apiVersion: v1
kind: Secret
metadata: {name: no-such-claim, namespace: other-deployers}
