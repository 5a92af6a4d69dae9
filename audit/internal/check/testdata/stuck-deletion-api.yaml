# gap *.down.test
--- {kind: APIService, metadata: {name: v1.down.test}, status: {conditions: [{type: Available, status: 'False', reason: MissingEndpoints}]}}
# want stuck-deletion api-unavailable error
--- {kind: Namespace, metadata: {name: empty, deletionTimestamp: '2026-01-01T00:00:00Z'}}

# Unknown is not gone, and the missing API may hold a user.
--- {kind: ConfigMap, metadata: {name: child, ownerReferences: [{apiVersion: down.test/v1, kind: Thing, name: hidden}]}}
--- {kind: ConfigMap, metadata: {name: maybe-used}}
# want stuck-deletion cause-unseen
--- {kind: ConfigMap, metadata: {name: waiting, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [foregroundDeletion]}}
