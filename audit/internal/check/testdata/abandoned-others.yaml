# want abandoned applyset-gone
--- {kind: ConfigMap, metadata: {name: stray, labels: {applyset.kubernetes.io/part-of: applyset-a-v1}}}
--- {kind: Secret, metadata: {name: parent, labels: {applyset.kubernetes.io/id: applyset-b-v1}}}
--- {kind: ConfigMap, metadata: {name: member, labels: {applyset.kubernetes.io/part-of: applyset-b-v1}}}
--- {apiVersion: sets.test/v1, kind: Set, metadata: {name: parent, namespace: sets, labels: {applyset.kubernetes.io/id: applyset-c-v1}}}
--- {kind: ConfigMap, metadata: {name: member-of-custom, labels: {applyset.kubernetes.io/part-of: applyset-c-v1}}}

# want abandoned kapp-app-gone
--- {kind: ConfigMap, metadata: {name: kapp-stray, labels: {kapp.k14s.io/app: '17'}}}
--- {kind: ConfigMap, metadata: {name: shop, namespace: apps, labels: {kapp.k14s.io/is-app: ''}}, data: {spec: '{"labelValue":"18"}'}}
--- {kind: ConfigMap, metadata: {name: kapp-live, labels: {kapp.k14s.io/app: '18'}}}
--- {kind: ConfigMap, metadata: {name: kapp-kept, labels: {kapp.k14s.io/app: '17'}, annotations: {kapp.k14s.io/delete-strategy: orphan}}}
--- {kind: PersistentVolumeClaim, metadata: {name: from-template, labels: {kapp.k14s.io/app: '17'}}}

# want abandoned olm-owner-gone
--- {kind: ClusterRole, metadata: {name: etcd-v1, labels: {olm.owner: etcd.v1, olm.owner.kind: ClusterServiceVersion, olm.owner.namespace: operators}}}
--- {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: etcd.v2, namespace: operators}}
--- {kind: ClusterRole, metadata: {name: etcd-v2, labels: {olm.owner: etcd.v2, olm.owner.kind: ClusterServiceVersion, olm.owner.namespace: operators}}}
--- {kind: ClusterRole, metadata: {name: unclear, labels: {olm.owner: etcd.v1}}}

# want abandoned certificate-gone
--- {kind: Secret, metadata: {name: old-tls, annotations: {cert-manager.io/certificate-name: old}}}
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: renamed}, spec: {secretName: shop-tls}}
--- {kind: Secret, metadata: {name: shop-tls, annotations: {cert-manager.io/certificate-name: shop}}}
--- {kind: Secret, metadata: {name: shop-tls, namespace: replica, annotations: {cert-manager.io/certificate-name: shop}}}
--- {kind: Ingress, metadata: {name: blog}, spec: {tls: [{secretName: served-tls}]}}
--- {kind: Secret, metadata: {name: served-tls, annotations: {cert-manager.io/certificate-name: old}}}
--- {kind: Secret, metadata: {name: next, labels: {cert-manager.io/next-private-key: 'true'}, annotations: {cert-manager.io/certificate-name: renamed}}}

--- {kind: StatefulSet, metadata: {name: db}, spec: {replicas: 0, volumeClaimTemplates: [{metadata: {name: data}}]}}
# want abandoned statefulset-gone
--- {kind: PersistentVolumeClaim, metadata: {name: data-db-old-0, labels: {app: db}}}
--- {kind: PersistentVolumeClaim, metadata: {name: data-db-7, labels: {app: db}}}
# Operators that have no StatefulSet, and no Pod just now.
--- {apiVersion: kafka.strimzi.io/v1beta2, kind: Kafka, metadata: {name: events}}
--- {kind: PersistentVolumeClaim, metadata: {name: data-0-events-kafka-0, labels: {strimzi.io/cluster: events}}}
--- {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}}
--- {kind: PersistentVolumeClaim, metadata: {name: pg-1}}
--- {kind: PersistentVolumeClaim, metadata: {name: pg-1-wal}}
