# want stale-leader-lock expired info
--- {kind: Lease, metadata: {name: plain}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
# want stale-leader-lock expired
--- {kind: Lease, metadata: {name: webhook.reconciler.01-of-05}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 60, renewTime: '2025-01-01T00:00:00.000000Z'}}
# want stale-leader-lock released
--- {kind: Lease, metadata: {name: released}, spec: {holderIdentity: '', leaseDurationSeconds: 1, renewTime: '2025-01-01T00:00:00.000000Z'}}
# want stale-leader-lock expired
---
kind: ConfigMap
metadata:
  name: istio-leader
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","holderKey":"default","leaseDurationSeconds":30,"renewTime":"2025-01-01T00:00:00Z"}'}
# want stale-leader-lock expired
---
kind: ConfigMap
metadata:
  name: fabric8-float
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDuration":15.000000000,"renewTime":"2025-01-01T00:00:00Z"}'}
# want stale-leader-lock expired
---
kind: ConfigMap
metadata:
  name: fabric8-iso
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDuration":"PT15S","renewTime":"2025-01-01T00:00:00Z"}'}
# want stale-leader-lock expired
---
kind: Endpoints
metadata:
  name: provisioner
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}'}
# The old half of a multilock, whose holder has moved on to the Lease.
--- {kind: Pod, metadata: {name: manager}}
--- {kind: Lease, metadata: {name: multi}, spec: {holderIdentity: manager_1, leaseDurationSeconds: 15, renewTime: '2026-01-01T11:59:58.000000Z'}}
# want stale-leader-lock expired
---
kind: ConfigMap
metadata:
  name: multi
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"manager_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}'}
# want stale-leader-lock node-gone
--- {kind: Lease, metadata: {name: removed, namespace: kube-node-lease}, spec: {holderIdentity: removed, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Node, metadata: {name: offline}}
--- {kind: Lease, metadata: {name: offline, namespace: kube-node-lease}, spec: {holderIdentity: offline, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
# want stale-leader-lock expired
--- {kind: Lease, metadata: {name: kubevip-web}, spec: {holderIdentity: offline, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Pod, metadata: {name: hung}, status: {phase: Running}}
# want stale-leader-lock holder-stalled warning
--- {kind: Lease, metadata: {name: hung}, spec: {holderIdentity: hung_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Pod, metadata: {name: issuer-x, namespace: certs, generateName: issuer-}}
# want stale-leader-lock holder-stalled
--- {kind: Lease, metadata: {name: cert-manager-controller, namespace: kube-system}, spec: {holderIdentity: issuer-x-external-cert-manager-controller, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Pod, metadata: {name: evicted}, status: {phase: Failed, reason: Evicted}}
# want stale-leader-lock holder-finished error
--- {kind: ConfigMap, metadata: {name: for-life, ownerReferences: [{kind: Pod, name: evicted}]}}
# want stale-leader-lock holder-gone
--- {kind: ConfigMap, metadata: {name: leaders, labels: {provider: spring-cloud-kubernetes, kind: leaders}}, data: {leader.id.a: removed}}
# want stale-leader-lock state-left
--- {kind: Endpoints, metadata: {name: dead-config, labels: {cluster-name: dead}, annotations: {initialize: '7', config: '{}'}}}
# want stale-leader-lock state-left
--- {kind: ConfigMap, metadata: {name: dead-leader, annotations: {leader: dead-0, ttl: '30', renewTime: '2025-01-01T00:00:00.000000+00:00'}}}

# Healthy: renewing, or within the grace period.
--- {kind: Lease, metadata: {name: live}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2026-01-01T11:59:58.000000Z'}}
--- {kind: Lease, metadata: {name: restarting}, spec: {holderIdentity: '', leaseDurationSeconds: 1, renewTime: '2026-01-01T11:30:00.000000Z'}}
--- {kind: ConfigMap, metadata: {name: live-for-life, ownerReferences: [{kind: Pod, name: manager}]}}
--- {kind: ConfigMap, metadata: {name: output, ownerReferences: [{kind: Pod, name: evicted}]}, data: {k: v}}
--- {kind: ConfigMap, metadata: {name: shared-leaders, labels: {provider: spring-cloud-kubernetes, kind: leaders}}, data: {leader.id.a: removed, leader.id.b: manager}}
# Mutexes and heartbeats.
--- {kind: Lease, metadata: {name: mutex}, spec: {holderIdentity: someone}}
--- {kind: Lease, metadata: {name: no-duration}, spec: {holderIdentity: someone, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Lease, metadata: {name: empty}}
--- {kind: ConfigMap, metadata: {name: prod-lock, labels: {cluster.x-k8s.io/cluster-name: prod}}, data: {lock-information: '{}'}}
--- {kind: Lease, metadata: {name: share, ownerReferences: [{kind: Node, name: offline}]}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Lease, metadata: {name: longhorn-manager-upgrade-lock}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Lease, metadata: {name: apiserver-x, labels: {apiserver.kubernetes.io/identity: kube-apiserver}}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Lease, metadata: {name: gardener-extension-heartbeat}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
--- {kind: Lease, metadata: {name: member, namespace: karmada-cluster}, spec: {holderIdentity: gone_1, leaseDurationSeconds: 15, renewTime: '2025-01-01T00:00:00.000000Z'}}
# Locks that carry more.
---
kind: ConfigMap
metadata:
  name: with-data
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}'}
data: {k: v}
---
kind: ConfigMap
metadata:
  name: with-bytes
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}'}
binaryData: {k: dg==}
---
kind: Endpoints
metadata:
  name: with-addresses
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}'}
subsets: [{addresses: [{ip: 192.0.2.1}]}]
--- {kind: Service, metadata: {name: with-service}}
---
kind: Endpoints
metadata:
  name: with-service
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDurationSeconds":15,"renewTime":"2025-01-01T00:00:00Z"}'}
---
kind: ConfigMap
metadata:
  name: orders-jobmanager-leader
  labels: {app: orders, type: flink-native-kubernetes}
  annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity":"gone_1","leaseDuration":15.0,"renewTime":"2025-01-01T00:00:00Z"}'}
--- {kind: ConfigMap, metadata: {name: garbled, annotations: {control-plane.alpha.kubernetes.io/leader: '{'}}}
# Patroni's state, of a paused cluster, of one that has only its claim, and of one that runs elsewhere.
--- {kind: StatefulSet, metadata: {name: postgres}, spec: {replicas: 0, template: {metadata: {labels: {cluster-name: paused}}}}}
--- {kind: Endpoints, metadata: {name: paused-config, annotations: {initialize: '7', config: '{}'}}}
--- {kind: PersistentVolumeClaim, metadata: {name: pgdata-cold-0, annotations: {helm.sh/resource-policy: keep}}}
--- {kind: Endpoints, metadata: {name: cold-ha-config, annotations: {initialize: '7', config: '{}'}}}
--- {kind: Endpoints, metadata: {name: remote, annotations: {leader: vm1, ttl: '30', renewTime: '2026-01-01T11:59:58.000000+00:00'}}}
--- {kind: Endpoints, metadata: {name: remote-config, annotations: {initialize: '7', config: '{}'}}}
# A finished Pod's settings, of which there are none.
# want unused finished
--- {kind: Pod, metadata: {name: built}, spec: {volumes: [{name: v, configMap: {name: built-settings}}]}, status: {phase: Succeeded}}
--- {kind: ConfigMap, metadata: {name: built-settings, ownerReferences: [{kind: Pod, name: built}]}}
