# want orphan no-controller
--- {kind: ReplicaSet, metadata: {name: old-5d8, labels: {app: old, pod-template-hash: 5d8}}}
--- {kind: Pod, metadata: {name: old-5d8-x, labels: {pod-template-hash: 5d8}, ownerReferences: [{kind: ReplicaSet, name: old-5d8, controller: true}]}}
# want orphan no-controller
--- {kind: Pod, metadata: {name: lone-7c9-x, generateName: lone-7c9-, labels: {pod-template-hash: 7c9}}}
# It has finished too, and one cause gives one finding.
# want orphan no-controller
--- {kind: Pod, metadata: {name: migrate-x, labels: {batch.kubernetes.io/controller-uid: dead}}, status: {phase: Succeeded}}
# want orphan no-controller
--- {kind: Pod, metadata: {name: legacy-x, labels: {controller-uid: dead, job-name: legacy}}}
# want orphan no-controller
--- {kind: Pod, metadata: {name: db-0, labels: {statefulset.kubernetes.io/pod-name: db-0}}}
# want orphan no-controller
--- {kind: Pod, metadata: {name: agent-x, labels: {pod-template-generation: '1', controller-revision-hash: 6f7}}}
# want orphan no-controller
--- {kind: ControllerRevision, metadata: {name: db-6f7, labels: {controller.kubernetes.io/hash: 6f7}}}
# want orphan no-controller
--- {kind: Job, metadata: {name: nightly-29000000, annotations: {batch.kubernetes.io/cronjob-scheduled-timestamp: '2026-01-01T00:00:00Z'}}}
# want orphan no-controller
--- {kind: EndpointSlice, metadata: {name: gone-x, labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io, kubernetes.io/service-name: gone}}}
# want orphan no-controller
--- {kind: Endpoints, metadata: {name: gone, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}}

# Healthy: made by hand, or a label copied by hand.
--- {kind: Pod, metadata: {name: bare}}
--- {kind: Pod, metadata: {name: debug, labels: {pod-template-hash: 7c9, statefulset.kubernetes.io/pod-name: db-0}}}
--- {kind: Endpoints, metadata: {name: by-hand}}
--- {kind: Service, metadata: {name: api}}
--- {kind: Endpoints, metadata: {name: api, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}}
# A live lock that has outlasted its Service.
---
kind: Endpoints
metadata:
  name: election
  labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"a","leaseDurationSeconds":15,"renewTime":"2026-01-01T12:00:00Z"}'}
# Restored, and so without references, beside their controllers.
--- {kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}}
--- {kind: ReplicaSet, metadata: {name: web-84b, labels: {app: web, pod-template-hash: 84b, velero.io/restore-name: r}}}
--- {kind: CronJob, metadata: {name: backup}}
--- {kind: Job, metadata: {name: backup-29000000, labels: {velero.io/restore-name: r}, annotations: {batch.kubernetes.io/cronjob-scheduled-timestamp: '2026-01-01T00:00:00Z'}}}
--- {kind: Pod, metadata: {name: backup-29000000-x, labels: {velero.io/restore-name: r, batch.kubernetes.io/controller-uid: earlier, job-name: backup-29000000}}}
