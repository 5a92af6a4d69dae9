schemaVersion: 1
run:
  id: "20260309T060000Z-b2"
  cluster: prod-eu
  startedAt: "2026-03-09T06:00:00Z"
  trigger: schedule
  objects: 12480
  tooYoung: 3
  checks:
    - dangling-owner
    - orphan
    - stale-leader-lock
    - unused
  dryRun: true
  previous: "20260308T060000Z-a1"
findings:
  - id: id-cart-7d9f-x2k4q
    check: dangling-owner
    reason: example
    severity: error
    status: new
    message: "Its owner, ReplicaSet cart-7d9f, belongs to a Deployment that was deleted and then created again with a new UID."
    firstSeen: "2026-03-09T06:00:00Z"
    object:
      apiVersion: v1
      kind: Pod
      namespace: shop
      name: cart-7d9f-x2k4q
      uid: uid-cart-7d9f-x2k4q
    related:
      - apiVersion: apps/v1
        kind: Deployment
        namespace: shop
        name: cart
        uid: uid-cart
      - apiVersion: v1
        kind: Service
        namespace: shop
        name: storefront
        uid: uid-storefront
    evidence:
      - "The reference holds UID 1f0c2a9e-6b1d-4c55-9a51-0d2f6c7e8b13, and the live Deployment has another."
      - "A live look-up confirmed it."
    collector: "It should have collected this object already."
    remedy:
      summary: "Remove the dead reference."
      command: "kubectl patch pod cart-7d9f-x2k4q --namespace shop --type json -p '[{\"op\":\"remove\",\"path\":\"/metadata/ownerReferences/0\"}]'"
    chain:
      - apiVersion: apps/v1
        kind: ReplicaSet
        namespace: shop
        name: cart-7d9f
        uid: uid-cart-7d9f
        depth: 1
        state: live
        controller: true
        blocking: true
      - apiVersion: apps/v1
        kind: Deployment
        namespace: shop
        name: cart
        uid: uid-cart
        depth: 2
        state: gone
        controller: true
        reason: "recreated with a new UID"
      - apiVersion: v1
        kind: Secret
        namespace: shop
        name: anchor
        uid: uid-anchor
        depth: 1
        state: unknown
  - id: id-nightly
    check: stale-leader-lock
    reason: example
    severity: warning
    status: standing
    message: "This leader-election lock expired 41 days ago."
    firstSeen: "2026-02-25T06:00:00Z"
    object:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      namespace: batch
      name: nightly
      uid: uid-nightly
    related: []
    evidence:
      - "It was last renewed on 2026-01-27, for 15 seconds."
    collector: "It will never collect this object, which has no owner."
    remedy:
      summary: "Delete it, once you know that nothing needs it."
      command: "kubectl delete lease nightly --namespace batch"
    allowed:
      reason: "Runs monthly"
      expires: "2027-03-09T06:00:00Z"
  - id: id-capi-leader-election
    check: stale-leader-lock
    reason: example
    severity: warning
    status: standing
    message: "This leader-election lock expired 41 days ago."
    firstSeen: "2026-02-25T06:00:00Z"
    object:
      apiVersion: v1
      kind: ConfigMap
      namespace: capi-system
      name: capi-leader-election
      uid: uid-capi-leader-election
    related: []
    evidence:
      - "It was last renewed on 2026-01-27, for 15 seconds."
    collector: "It will never collect this object, which has no owner."
    remedy:
      summary: "Delete it, once you know that nothing needs it."
      command: "kubectl delete configmap capi-leader-election --namespace capi-system"
  - id: id-search-indexer
    check: stale-leader-lock
    reason: example
    severity: warning
    status: new
    message: "This leader-election lock expired 41 days ago."
    firstSeen: "2026-03-09T06:00:00Z"
    object:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      namespace: shop
      name: search-indexer
      uid: uid-search-indexer
    related: []
    evidence:
      - "It was last renewed on 2026-01-27, for 15 seconds."
    collector: "It will never collect this object, which has no owner."
    remedy:
      summary: "Delete it, once you know that nothing needs it."
      command: "kubectl delete lease search-indexer --namespace shop"
  - id: id-pv-archive
    check: unused
    reason: example
    severity: info
    status: standing
    message: "No claim is bound to this 200Gi volume."
    firstSeen: "2026-02-25T06:00:00Z"
    object:
      apiVersion: v1
      kind: PersistentVolume
      namespace: ""
      name: pv-archive
      uid: uid-pv-archive
    related: []
    evidence: []
    collector: "It will never collect this object, which has no owner."
    remedy:
      summary: "Delete it, once you know that nothing needs it."
      command: "kubectl delete persistentvolume pv-archive"
resolved:
  - id: id-web-55c8
    check: orphan
    reason: example
    severity: warning
    status: resolved
    message: "No Deployment controls it."
    firstSeen: "2026-02-25T06:00:00Z"
    object:
      apiVersion: apps/v1
      kind: ReplicaSet
      namespace: shop
      name: web-55c8
      uid: uid-web-55c8
    related: []
    evidence: []
    collector: "It will never collect this object, which has no owner."
    remedy:
      summary: "Delete it, once you know that nothing needs it."
      command: "kubectl delete replicaset web-55c8 --namespace shop"
unverified:
  - id: id-old-token
    check: unused
    reason: example
    severity: info
    status: unverified
    message: "Nothing uses it."
    firstSeen: "2026-02-25T06:00:00Z"
    object:
      apiVersion: v1
      kind: Secret
      namespace: vault
      name: old-token
      uid: uid-old-token
    related: []
    evidence: []
    collector: "It will never collect this object, which has no owner."
    remedy:
      summary: "Delete it, once you know that nothing needs it."
      command: "kubectl delete secret old-token --namespace vault"
gaps:
  - resource: "*.metrics.k8s.io"
    namespace: ""
    cause: "the service is unavailable"
    accepted: true
  - resource: secrets
    namespace: vault
    cause: "forbidden (grant \"list\" or exclude the namespace)"
    accepted: false
notices:
  - code: idle-rule
    message: "The rule at auditor.yaml:12 matches nothing."
actions:
  - object:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      namespace: batch
      name: nightly
      uid: uid-nightly
    outcome: skipped
    reason: "it is allowed"
    finding: id-nightly
  - object:
      apiVersion: v1
      kind: ConfigMap
      namespace: capi-system
      name: capi-leader-election
      uid: uid-capi-leader-election
    outcome: planned
    reason: "unchanged for 12 days"
    finding: id-capi-leader-election
  - object:
      apiVersion: coordination.k8s.io/v1
      kind: Lease
      namespace: shop
      name: search-indexer
      uid: uid-search-indexer
    outcome: skipped
    reason: "it must stay unchanged for 7 days"
    finding: id-search-indexer
    due: "2026-03-16T06:00:00Z"
trend:
  - at: "2026-03-06T06:00:00Z"
    errors: 2
    warnings: 4
    infos: 2
    gaps: 0
  - at: "2026-03-07T06:00:00Z"
    errors: 1
    warnings: 3
    infos: 2
    gaps: 0
  - at: "2026-03-08T06:00:00Z"
    errors: 0
    warnings: 2
    infos: 2
    gaps: 0
  - at: "2026-03-09T06:00:00Z"
    errors: 1
    warnings: 2
    infos: 1
    gaps: 1
