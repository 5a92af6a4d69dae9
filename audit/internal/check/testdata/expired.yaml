# It is noon on 2026-01-01. Objects of this kind are never unused.
# want expired past-its-time warning
--- {kind: LimitRange, metadata: {name: two-weeks, creationTimestamp: '2025-12-18T11:00:00Z', annotations: {janitor/ttl: 2w}}}
--- {kind: LimitRange, metadata: {name: an-hour-left, creationTimestamp: '2025-12-18T13:00:00Z', annotations: {janitor/ttl: 2w}}}
--- {kind: LimitRange, metadata: {name: forever, creationTimestamp: '2020-01-01T00:00:00Z', annotations: {janitor/ttl: Forever}}}
--- {kind: LimitRange, metadata: {name: zero-is-off, creationTimestamp: '2020-01-01T00:00:00Z', annotations: {janitor/ttl: 0d}}}
--- {kind: LimitRange, metadata: {name: huge, creationTimestamp: '2020-01-01T00:00:00Z', annotations: {janitor/ttl: 99999999999999999999w}}}
--- {kind: LimitRange, metadata: {name: not-its-form, creationTimestamp: '2020-01-01T00:00:00Z', annotations: {janitor/ttl: 1h30m}}}
--- {kind: LimitRange, metadata: {name: label, creationTimestamp: '2020-01-01T00:00:00Z', labels: {janitor/ttl: 1h}}}
--- {kind: LimitRange, metadata: {name: never-applied, annotations: {janitor/ttl: 1s}}}

# want expired past-its-time
--- {kind: LimitRange, metadata: {name: date, annotations: {janitor/expires: '2026-01-01'}}}
# want expired past-its-time
--- {kind: LimitRange, metadata: {name: minute, annotations: {janitor/expires: '2026-01-01T11:59'}}}
# want expired past-its-time
--- {kind: Namespace, metadata: {name: second, annotations: {janitor/expires: '2026-01-01T11:59:59Z', janitor/ttl: forever}}}
--- {kind: LimitRange, metadata: {name: later, annotations: {janitor/expires: '2026-01-01T12:01'}}}

# want expired past-its-time
--- {kind: LimitRange, metadata: {name: kyverno-sum, creationTimestamp: '2025-12-31T00:00:00Z', labels: {cleanup.kyverno.io/ttl: 1d11h}}}
--- {kind: LimitRange, metadata: {name: kyverno-later, creationTimestamp: '2026-01-01T10:45:00Z', labels: {cleanup.kyverno.io/ttl: 1.5h}}}
# want expired past-its-time
--- {kind: LimitRange, metadata: {name: kyverno-time, labels: {cleanup.kyverno.io/ttl: 2026-01-01T113000Z}}}
--- {kind: LimitRange, metadata: {name: kyverno-date, labels: {cleanup.kyverno.io/ttl: '2026-01-02'}}}

# Controllers copy marks.
# want expired past-its-time
--- {kind: Deployment, metadata: {name: web, annotations: {janitor/expires: '2025-01-01'}}, spec: {template: {metadata: {labels: {app: web}}}}}
--- {kind: ReplicaSet, metadata: {name: web-1, annotations: {janitor/expires: '2025-01-01'}, ownerReferences: [{kind: Deployment, name: web, controller: true}]}}
--- {kind: Deployment, metadata: {name: reprieved}}
--- {kind: ReplicaSet, metadata: {name: reprieved-1, annotations: {janitor/expires: '2025-01-01'}, ownerReferences: [{kind: Deployment, name: reprieved, controller: true}]}}
# want expired past-its-time
--- {kind: Service, metadata: {name: web, labels: {cleanup.kyverno.io/ttl: '2025-01-01'}}, spec: {selector: {app: web}}}
--- {kind: Endpoints, metadata: {name: web, labels: {cleanup.kyverno.io/ttl: '2025-01-01'}}}
