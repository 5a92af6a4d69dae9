# The cluster behind --demo. It has only the fields that the checks read.
---
apiVersion: v1
kind: Namespace
metadata:
  name: argocd
  uid: d3a0c0de-0000-4000-8000-000000000001
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: v1
kind: Namespace
metadata:
  name: capi-system
  uid: d3a0c0de-0000-4000-8000-000000000002
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: v1
kind: Namespace
metadata:
  name: monitoring
  uid: d3a0c0de-0000-4000-8000-000000000003
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: v1
kind: Namespace
metadata:
  name: payments
  uid: d3a0c0de-0000-4000-8000-000000000004
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  uid: d3a0c0de-0000-4000-8000-000000000005
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: v1
kind: Namespace
metadata:
  name: streaming
  uid: d3a0c0de-0000-4000-8000-000000000006
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.argoproj.io
  uid: d3a0c0de-0000-4000-8000-000000000007
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions: [{name: v1alpha1, served: true, storage: true}]
status: {conditions: [{type: Established, status: 'True'}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicebindings.servicecatalog.k8s.io
  uid: d3a0c0de-0000-4000-8000-000000000008
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  group: servicecatalog.k8s.io
  scope: Namespaced
  names: {kind: ServiceBinding, plural: servicebindings}
  versions: [{name: v1beta1, served: true, storage: true}]
status: {conditions: [{type: Established, status: 'True'}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: probes.monitor.example.com
  uid: d3a0c0de-0000-4000-8000-000000000009
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  group: monitor.example.com
  scope: Namespaced
  names: {kind: Probe, plural: probes}
  versions: [{name: v1, served: true, storage: true}]
status: {conditions: [{type: Established, status: 'True'}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: storefronts.shop.example.com
  uid: d3a0c0de-0000-4000-8000-000000000010
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Storefront, plural: storefronts}
  versions: [{name: v1, served: true, storage: true}]
status: {conditions: [{type: Established, status: 'True'}]}
---
# A reloader added its Deployment as a second owner, so the ConfigMap will outlive its controller.
apiVersion: shop.example.com/v1
kind: Storefront
metadata:
  name: main
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000011
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000012
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: 'example/app:1', envFrom: [{configMapRef: {name: web-settings}}, {configMapRef: {name: web-flags}}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-settings
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000013
  creationTimestamp: '2026-09-01T08:00:00Z'
  ownerReferences:
    - {apiVersion: shop.example.com/v1, kind: Storefront, name: main, uid: d3a0c0de-0000-4000-8000-000000000011, controller: true, blockOwnerDeletion: true}
    - {apiVersion: apps/v1, kind: Deployment, name: web, uid: d3a0c0de-0000-4000-8000-000000000012}
data: {theme: dark}
---
# This one already has: memory.json holds the controller that an earlier run saw.
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-flags
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000014
  creationTimestamp: '2026-09-01T08:00:00Z'
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d3a0c0de-0000-4000-8000-000000000012}]
data: {sale: none}
---
# Two objects left Git. Argo CD will never prune the one that has gained an owner reference.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: monitors
  namespace: argocd
  uid: d3a0c0de-0000-4000-8000-000000000015
  creationTimestamp: '2026-09-01T08:00:00Z'
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: monitoring}}
status: {resources: [{group: apps, kind: Deployment, namespace: monitoring, name: prober}]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: prober
  namespace: monitoring
  uid: d3a0c0de-0000-4000-8000-000000000016
  creationTimestamp: '2026-09-01T08:00:00Z'
  annotations: {argocd.argoproj.io/tracking-id: 'monitors:apps/Deployment:monitoring/prober'}
spec:
  selector: {matchLabels: {app: prober}}
  template: {metadata: {labels: {app: prober}}, spec: {containers: [{name: main, image: 'example/app:1'}]}}
---
apiVersion: monitor.example.com/v1
kind: Probe
metadata:
  name: old-checkout
  namespace: monitoring
  uid: d3a0c0de-0000-4000-8000-000000000017
  creationTimestamp: '2026-09-01T08:00:00Z'
  annotations: {argocd.argoproj.io/tracking-id: 'monitors:monitor.example.com/Probe:monitoring/old-checkout'}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: prober, uid: d3a0c0de-0000-4000-8000-000000000016}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: old-targets
  namespace: monitoring
  uid: d3a0c0de-0000-4000-8000-000000000018
  creationTimestamp: '2026-09-01T08:00:00Z'
  annotations: {argocd.argoproj.io/tracking-id: 'monitors:/ConfigMap:monitoring/old-targets'}
data: {targets: checkout}
---
# One finalizer has deleted the binding's Secret, while another still holds the binding.
apiVersion: servicecatalog.k8s.io/v1beta1
kind: ServiceBinding
metadata:
  name: ledger-db
  namespace: payments
  uid: d3a0c0de-0000-4000-8000-000000000019
  creationTimestamp: '2026-09-01T08:00:00Z'
  deletionTimestamp: '2026-10-02T14:05:00Z'
  finalizers: [usage.example.com/in-use]
  managedFields:
    - {manager: usage-controller, operation: Update, fieldsType: FieldsV1, fieldsV1: {'f:metadata': {'f:finalizers': {'v:"usage.example.com/in-use"': {}}}}}
spec: {secretName: ledger-db}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  namespace: payments
  uid: d3a0c0de-0000-4000-8000-000000000020
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      containers: [{name: main, image: 'example/app:1', envFrom: [{secretRef: {name: ledger-db}}]}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: ledger-data}}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: ledger-6f7c9d5b4
  namespace: payments
  uid: d3a0c0de-0000-4000-8000-000000000021
  creationTimestamp: '2026-09-01T08:00:00Z'
  labels: {app: ledger, pod-template-hash: '6f7c9d5b4'}
  ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: ledger, uid: d3a0c0de-0000-4000-8000-000000000020, controller: true, blockOwnerDeletion: true}
spec:
  selector: {matchLabels: {app: ledger, pod-template-hash: '6f7c9d5b4'}}
  template:
    metadata: {labels: {app: ledger, pod-template-hash: '6f7c9d5b4'}}
    spec: {containers: [{name: main, image: 'example/app:1'}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: ledger-6f7c9d5b4-x2k8p
  namespace: payments
  uid: d3a0c0de-0000-4000-8000-000000000022
  creationTimestamp: '2026-09-01T08:00:00Z'
  labels: {app: ledger, pod-template-hash: '6f7c9d5b4'}
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: ledger-6f7c9d5b4, uid: d3a0c0de-0000-4000-8000-000000000021, controller: true, blockOwnerDeletion: true}
status: {phase: Running}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ledger-data
  namespace: payments
  uid: d3a0c0de-0000-4000-8000-000000000023
  creationTimestamp: '2026-09-01T08:00:00Z'
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: ledger, uid: d3a0c0de-0000-4000-8000-000000000020}]
spec: {volumeName: pv-ledger, resources: {requests: {storage: '200Gi'}}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pv-ledger
  uid: d3a0c0de-0000-4000-8000-000000000024
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  capacity: {storage: '200Gi'}
  persistentVolumeReclaimPolicy: Delete
  claimRef: {namespace: payments, name: ledger-data}
---
# Two workloads share one selector, so waiting for either one's Pods also waits for the other's.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flink-jobmanager
  namespace: streaming
  uid: d3a0c0de-0000-4000-8000-000000000025
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  selector: {matchLabels: {app: flink}}
  template: {metadata: {labels: {app: flink}}, spec: {containers: [{name: main, image: 'example/app:1'}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flink-taskmanager
  namespace: streaming
  uid: d3a0c0de-0000-4000-8000-000000000026
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  selector: {matchLabels: {app: flink}}
  template: {metadata: {labels: {app: flink}}, spec: {containers: [{name: main, image: 'example/app:1'}]}}
---
# Cluster API was removed, and its locks stayed.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: controller-leader-election-capi
  namespace: capi-system
  uid: d3a0c0de-0000-4000-8000-000000000027
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  holderIdentity: capi-controller-manager-7c9d8f6b5-q4wzt_5b1c
  leaseDurationSeconds: 15
  renewTime: '2026-09-14T10:30:00.000000Z'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: controller-leader-election-capi
  namespace: capi-system
  uid: d3a0c0de-0000-4000-8000-000000000028
  creationTimestamp: '2026-09-01T08:00:00Z'
  annotations:
    control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"capi-controller-manager-7c9d8f6b5-q4wzt_5b1c","leaseDurationSeconds":15,"renewTime":"2026-09-14T10:30:00Z"}'
---
# A healthy lock. Its renewal is the newest timestamp, and so the time of the audit.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: controller-leader
  namespace: argocd
  uid: d3a0c0de-0000-4000-8000-000000000029
  creationTimestamp: '2026-09-01T08:00:00Z'
spec: {holderIdentity: argocd-controller-0, leaseDurationSeconds: 15, renewTime: '2026-10-05T03:00:00.000000Z'}
---
# Its owner's CRD was removed while the collector was down.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cache-data
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000031
  creationTimestamp: '2026-09-01T08:00:00Z'
  ownerReferences:
    - {apiVersion: cache.example.com/v1, kind: Cache, name: sessions, uid: d3a0c0de-0000-4000-8000-000000000030, controller: true, blockOwnerDeletion: true}
spec: {resources: {requests: {storage: '20Gi'}}}
---
# Its owner lives, under an API version that was retired.
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-routes
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000032
  creationTimestamp: '2026-09-01T08:00:00Z'
  ownerReferences:
    - {apiVersion: extensions/v1beta1, kind: Deployment, name: web, uid: d3a0c0de-0000-4000-8000-000000000012}
data: {root: web}
---
# Its Deployment was deleted with --cascade=orphan.
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: search-84b6d7c95
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000033
  creationTimestamp: '2026-09-01T08:00:00Z'
  labels: {app: search, pod-template-hash: '84b6d7c95'}
  annotations: {deployment.kubernetes.io/revision: '4'}
spec:
  selector: {matchLabels: {app: search, pod-template-hash: '84b6d7c95'}}
  template:
    metadata: {labels: {app: search, pod-template-hash: '84b6d7c95'}}
    spec: {containers: [{name: main, image: 'example/app:1'}]}
---
# Nothing uses these two. Someone has said why the second stays.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: import-scratch
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000034
  creationTimestamp: '2026-09-01T08:00:00Z'
spec: {resources: {requests: {storage: '500Gi'}}}
status: {phase: Bound}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: holiday-banner
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000035
  creationTimestamp: '2026-09-01T08:00:00Z'
  annotations: {auditor/allow: 'Mounted again every December'}
data: {text: closed}
---
# An operator was removed by deleting its namespace. These were elsewhere.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: backup
  uid: d3a0c0de-0000-4000-8000-000000000050
  creationTimestamp: '2026-09-01T08:00:00Z'
webhooks:
- name: check.backup.example.com
  clientConfig: {service: {namespace: backup-system, name: hooks}}
  rules: [{apiGroups: [backup.example.com], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: ['*']}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schedules.backup.example.com
  uid: d3a0c0de-0000-4000-8000-000000000051
  creationTimestamp: '2026-09-01T08:00:00Z'
spec:
  group: backup.example.com
  scope: Cluster
  names: {kind: Schedule, plural: schedules}
  versions: [{name: v1, served: true, storage: true}]
---
apiVersion: backup.example.com/v1
kind: Schedule
metadata:
  name: nightly
  uid: d3a0c0de-0000-4000-8000-000000000052
  creationTimestamp: '2026-09-01T08:00:00Z'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: backup-manager
  uid: d3a0c0de-0000-4000-8000-000000000053
  creationTimestamp: '2026-09-01T08:00:00Z'
rules: [{apiGroups: [backup.example.com], resources: [schedules, schedules/status], verbs: ['*']}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: backup-manager
  uid: d3a0c0de-0000-4000-8000-000000000054
  creationTimestamp: '2026-09-01T08:00:00Z'
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: backup-manager}
subjects: [{kind: ServiceAccount, namespace: backup-system, name: manager}]
---
# A pipeline was cancelled while Helm installed this release.
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.coupons.v1
  namespace: shop
  uid: d3a0c0de-0000-4000-8000-000000000071
  creationTimestamp: '2026-10-02T16:20:00Z'
  labels: {owner: helm, name: coupons, status: pending-install, version: '1'}
type: helm.sh/release.v1
stringData: {release: eyJuYW1lIjoiY291cG9ucyIsIm5hbWVzcGFjZSI6InNob3AifQ==}
---
# It was meant to last a week.
apiVersion: v1
kind: Namespace
metadata:
  name: preview-412
  uid: d3a0c0de-0000-4000-8000-000000000072
  creationTimestamp: '2026-09-14T09:30:00Z'
  annotations: {janitor/ttl: 7d}
