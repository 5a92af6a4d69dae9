---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: site, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: ConfigMap, namespace: default, name: listed}, {kind: ConfigMap, namespace: default, name: plain}, {kind: ConfigMap, namespace: default, name: pinned}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: labelled, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: Secret, namespace: default, name: listed}]}
--- {kind: Deployment, metadata: {name: host}}
# want unprunable will-be-left info
--- {kind: ConfigMap, metadata: {name: listed, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/listed'}}}
# want unprunable left-behind warning
--- {kind: ConfigMap, metadata: {name: dropped, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/dropped'}}}
# want unprunable left-behind
--- {kind: ConfigMap, metadata: {name: lost, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'removed:/ConfigMap:default/lost'}}}
# want unprunable will-be-left
--- {kind: Secret, metadata: {name: listed, ownerReferences: [{kind: Deployment, name: host}], labels: {app.kubernetes.io/instance: labelled}}}
# want unprunable left-behind
--- {kind: Secret, metadata: {name: dropped, ownerReferences: [{kind: Deployment, name: host}], labels: {app.kubernetes.io/instance: labelled}}}

# Healthy.
--- {kind: ConfigMap, metadata: {name: plain, annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/plain'}}}
--- {kind: ConfigMap, metadata: {name: generated, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/plain'}}}
--- {kind: ConfigMap, metadata: {name: pinned, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/pinned', argocd.argoproj.io/sync-options: Prune=false}}}
--- {kind: Secret, metadata: {name: inherited, ownerReferences: [{kind: Secret, name: listed}], labels: {app.kubernetes.io/instance: labelled}}}
--- {kind: Secret, metadata: {name: controlled, ownerReferences: [{kind: Deployment, name: host, controller: true}], labels: {app.kubernetes.io/instance: labelled}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: careful, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}, syncPolicy: {syncOptions: [Prune=false]}}
status: {resources: [{kind: ConfigMap, namespace: default, name: spared}]}
--- {kind: ConfigMap, metadata: {name: spared, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'careful:/ConfigMap:default/spared'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: heir, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: renamed}, {kind: LimitRange, namespace: default, name: hook, hook: true}]}
# want unprunable will-be-left
--- {kind: LimitRange, metadata: {name: renamed, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/renamed'}}}
--- {kind: LimitRange, metadata: {name: hook, ownerReferences: [{kind: Deployment, name: host}], annotations: {argocd.argoproj.io/tracking-id: 'heir:/LimitRange:default/hook', argocd.argoproj.io/hook: Sync}}}
