# It is noon on 2026-01-01, and an operation may take 15 minutes.
# want stuck-release pending-install warning
--- {kind: Secret, metadata: {name: new.v1, labels: {owner: helm, name: new, status: pending-install, version: '1'}}, release: {name: new, info: {last_deployed: '2026-01-01T11:40:00.5Z', deleted: ''}}}

--- {kind: Secret, metadata: {name: shop.v9, labels: {owner: helm, name: shop, status: deployed, version: '9'}}, release: {name: shop}}
# want stuck-release pending-upgrade
--- {kind: Secret, metadata: {name: shop.v10, creationTimestamp: '2026-01-01T11:00:00Z', labels: {owner: helm, name: shop, status: pending-upgrade, version: '10'}}, release: {name: shop}}

--- {kind: ConfigMap, metadata: {name: blog.v1, labels: {owner: helm, name: blog, status: superseded, version: '1'}}, release: {name: blog}}
# want stuck-release pending-rollback
--- {kind: ConfigMap, metadata: {name: blog.v2, labels: {owner: helm, name: blog, status: pending-rollback, version: '2', createdAt: '1767000000'}}, release: {name: blog}}

# want stuck-release uninstalling
--- {kind: Secret, metadata: {name: old.v1, labels: {owner: helm, name: old, status: uninstalling, version: '1'}}, release: {name: old, info: {last_deployed: '2025-01-01T00:00:00Z', deleted: '2026-01-01T12:30:00+01:00'}}}

# Still at work, although the record and its labels are old.
--- {kind: Secret, metadata: {name: going.v1, creationTimestamp: '2025-01-01T00:00:00Z', labels: {owner: helm, name: going, status: uninstalling, version: '1', modifiedAt: '1735689600'}}, release: {name: going, info: {last_deployed: '2025-01-01T00:00:00Z', deleted: '2026-01-01T11:55:00Z'}}}
--- {kind: Secret, metadata: {name: busy.v1, creationTimestamp: '2026-01-01T11:55:00Z', labels: {owner: helm, name: busy, status: pending-install, version: '1', createdAt: '1735689600'}}, release: {name: busy}}

# A rollback has mended this one, and a failed release can be upgraded.
--- {kind: Secret, metadata: {name: mended.v2, creationTimestamp: '2025-01-01T00:00:00Z', labels: {owner: helm, name: mended, status: pending-upgrade, version: '2'}}, release: {name: mended}}
--- {kind: Secret, metadata: {name: mended.v3, creationTimestamp: '2025-01-02T00:00:00Z', labels: {owner: helm, name: mended, status: deployed, version: '3'}}, release: {name: mended}}
--- {kind: Secret, metadata: {name: failed.v1, creationTimestamp: '2025-01-01T00:00:00Z', labels: {owner: helm, name: failed, status: failed, version: '1'}}, release: {name: failed}}
