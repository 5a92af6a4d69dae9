--- {apiVersion: shop.test/v1, kind: Shop, metadata: {name: main}}
--- {kind: Deployment, metadata: {name: reloaded}}
--- {kind: Deployment, metadata: {name: child, ownerReferences: [{apiVersion: shop.test/v1, kind: Shop, name: main, controller: true}]}}
# want shared-owner outlives-controller warning
--- {kind: ConfigMap, metadata: {name: kept, ownerReferences: [{apiVersion: shop.test/v1, kind: Shop, name: main, controller: true}, {kind: Deployment, name: reloaded}]}}
# want shared-owner outlives-controller info
--- {kind: ConfigMap, metadata: {name: grandchild, ownerReferences: [{kind: Deployment, name: child, controller: true}, {apiVersion: shop.test/v1, kind: Shop, name: main}]}}

# Healthy: no controller, and a second owner that goes with the first.
--- {kind: ConfigMap, metadata: {name: common, ownerReferences: [{kind: Deployment, name: child}, {kind: Deployment, name: reloaded}]}}
--- {kind: ConfigMap, metadata: {name: goes, ownerReferences: [{apiVersion: shop.test/v1, kind: Shop, name: main, controller: true}, {kind: Deployment, name: child}]}}
