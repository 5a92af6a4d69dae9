--- {kind: Deployment, metadata: {name: web}}
# want invalid-owner other-namespace error
--- {kind: Secret, metadata: {name: copy, namespace: other, ownerReferences: [{kind: Deployment, name: web, uid: deployment/default/web}]}}
# want invalid-owner wrong-name error
--- {kind: ConfigMap, metadata: {name: misnamed, ownerReferences: [{kind: Deployment, name: www, uid: deployment/default/web}]}}
# want invalid-owner wrong-kind error
--- {kind: ConfigMap, metadata: {name: mistyped, ownerReferences: [{kind: StatefulSet, name: web, uid: deployment/default/web}]}}
# want invalid-owner unserved-version warning
--- {kind: ConfigMap, metadata: {name: old-group, ownerReferences: [{apiVersion: extensions/v1beta1, kind: Deployment, name: web}]}}
# want invalid-owner unserved-version warning
--- {kind: ConfigMap, metadata: {name: old-version, ownerReferences: [{apiVersion: apps/v1beta2, kind: Deployment, name: web}]}}
# want invalid-owner namespaced-owner
--- {kind: ClusterRole, metadata: {name: of-live, ownerReferences: [{kind: Deployment, name: web, uid: deployment/default/web}]}}
# want invalid-owner namespaced-owner
--- {kind: ClusterRole, metadata: {name: of-dead, ownerReferences: [{kind: Deployment, name: removed}]}}
# want invalid-owner cycle
--- {kind: ConfigMap, metadata: {name: self, ownerReferences: [{kind: ConfigMap, name: self}]}}
# want invalid-owner cycle
--- {kind: ConfigMap, metadata: {name: a, ownerReferences: [{kind: Secret, name: b}]}}
# want invalid-owner cycle
--- {kind: Secret, metadata: {name: b, ownerReferences: [{kind: ConfigMap, name: a}]}}

# Healthy: below a cycle but not in it, and a diamond.
--- {kind: ConfigMap, metadata: {name: below, ownerReferences: [{kind: ConfigMap, name: a}]}}
--- {kind: ConfigMap, metadata: {name: left, ownerReferences: [{kind: Deployment, name: web}]}}
--- {kind: ConfigMap, metadata: {name: right, ownerReferences: [{kind: Deployment, name: web}]}}
--- {kind: ConfigMap, metadata: {name: bottom, ownerReferences: [{kind: ConfigMap, name: left}, {kind: ConfigMap, name: right}]}}
# want invalid-owner wrong-kind warning
--- {kind: ConfigMap, metadata: {name: wrong-case, ownerReferences: [{kind: DEPLOYMENT, name: web}]}}
