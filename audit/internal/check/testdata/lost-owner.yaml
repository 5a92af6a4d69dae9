# The run before this one is lost-owner.memory.json, as version 1 stored it. Never regenerate that file.
--- {kind: Deployment, metadata: {name: reloaded}}
--- {kind: Deployment, metadata: {name: generous, uid: generous}}
# want lost-owner controller-gone
--- {kind: ConfigMap, metadata: {name: co-owned, uid: co-owned, ownerReferences: [{kind: Deployment, name: reloaded}]}}
# want lost-owner controller-gone
--- {kind: Secret, metadata: {name: alone, uid: alone}}

# Healthy.
--- {kind: ConfigMap, metadata: {name: adopted, uid: adopted, ownerReferences: [{kind: Deployment, name: reloaded, controller: true}]}}
--- {kind: ConfigMap, metadata: {name: kept, uid: kept, annotations: {helm.sh/resource-policy: keep}}}
--- {kind: LimitRange, metadata: {name: released, uid: released}}
