--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotClass, metadata: {name: disks}}
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {name: taken}, spec: {volumeSnapshotClassName: removed, source: {persistentVolumeClaimName: removed}}, status: {boundVolumeSnapshotContentName: bound}}
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: bound}, spec: {volumeSnapshotRef: {kind: VolumeSnapshot, name: taken, namespace: default}}}
# want broken-reference missing error
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {name: empty}, status: {boundVolumeSnapshotContentName: absent}}
# want broken-reference missing warning
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {name: untaken}, spec: {volumeSnapshotClassName: disks, source: {persistentVolumeClaimName: absent}}}
# want unused no-backends
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: retained}, spec: {volumeSnapshotRef: {name: gone, namespace: default}}}
# want broken-reference missing error
--- {kind: PersistentVolumeClaim, metadata: {name: restoring}, spec: {dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: absent}}}

--- {kind: Secret, metadata: {name: cloud, namespace: velero}}
--- {apiVersion: velero.io/v1, kind: BackupStorageLocation, metadata: {name: bucket, namespace: velero}, spec: {credential: {name: cloud, key: k}}}
--- {apiVersion: velero.io/v1, kind: Backup, metadata: {name: weekly, namespace: velero}, spec: {storageLocation: bucket}}
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: held, labels: {velero.io/backup-name: weekly}}, spec: {volumeSnapshotRef: {name: gone, namespace: default}}}
# want abandoned label-owner-gone
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: stranded, labels: {velero.io/backup-name: expired}}, spec: {volumeSnapshotRef: {name: gone, namespace: default}}}
--- {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, metadata: {name: restored, labels: {velero.io/backup-name: expired}}, spec: {volumeSnapshotRef: {name: taken, namespace: default}}}
# want broken-reference missing error
--- {apiVersion: velero.io/v1, kind: Schedule, metadata: {name: nightly, namespace: velero}, spec: {template: {storageLocation: absent}}}
--- {apiVersion: velero.io/v1, kind: Schedule, metadata: {name: paused, namespace: velero}, spec: {paused: true, template: {storageLocation: absent}}}
# want broken-reference missing warning
--- {apiVersion: velero.io/v1, kind: BackupRepository, metadata: {name: repo, namespace: velero}, spec: {backupStorageLocation: absent}}
