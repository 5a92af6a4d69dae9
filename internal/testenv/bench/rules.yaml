# Ten rules that find nothing in the benchmark's cluster. Half of them cannot be settled while an object is decoded.
rules:
  - use: crash-loop
  - {name: latest-image, kinds: [Pod], when: "object.spec.containers.exists(c, c.image.endsWith(':latest-build'))"}
  - {name: as-root, kinds: [Pod], when: "object.spec.?securityContext.?runAsUser.orValue(1) == 0"}
  - {name: many-keys, kinds: [ConfigMap], when: "object.?data.orValue({}).size() > 100"}
  - {name: private-key, kinds: [ConfigMap], when: "object.?data.orValue({}).exists(key, object.data[key].contains('PRIVATE KEY'))"}
  - name: pending-for-ever
    kinds: [Pod]
    when: object.status.phase == 'Pending' && now - timestamp(object.metadata.creationTimestamp) > duration('876000h')
  - {name: ancient, kinds: [Pod, ConfigMap], when: "timestamp(object.metadata.creationTimestamp) < now - duration('876000h')"}
  - {name: many-owners, kinds: [Pod], when: "object.spec.containers.size() > 1 && owners > 1"}
  - {name: pod-with-dependents, kinds: [Pod], when: "has(object.spec.volumes) && dependents > 0"}
  - {name: widely-used, kinds: [ConfigMap], when: "has(object.data) && users > 1000"}
