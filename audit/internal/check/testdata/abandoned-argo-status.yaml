# Delete=false governs the deletion of the Application, not pruning. A hook that has run is listed as requiring pruning.
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: site, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}, syncPolicy: {syncOptions: [Delete=false]}}
status: {resources: [{kind: LimitRange, namespace: default, name: dropped, requiresPruning: true}, {kind: LimitRange, namespace: default, name: hook, hook: true, requiresPruning: true}]}
# want abandoned argo-dropped
--- {kind: LimitRange, metadata: {name: dropped, annotations: {argocd.argoproj.io/tracking-id: 'site:/LimitRange:default/dropped'}}}
--- {kind: LimitRange, metadata: {name: hook, annotations: {argocd.argoproj.io/tracking-id: 'site:/LimitRange:default/hook', argocd.argoproj.io/hook: PreSync}}}
# want abandoned argo-application-gone
--- {kind: LimitRange, metadata: {name: old-hook, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/old-hook', argocd.argoproj.io/hook: PreSync}}}
# want abandoned argo-application-gone
--- {kind: LimitRange, metadata: {name: hook-x1, generateName: hook-, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/', argocd.argoproj.io/hook: Sync}}}

# The warning names what the source still has of an excluded kind.
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: excluding, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {sync: {status: Synced}, conditions: [{type: ExcludedResourceWarning, message: Resource /LimitRange excluded is excluded in the settings}]}
--- {kind: LimitRange, metadata: {name: excluded, annotations: {argocd.argoproj.io/tracking-id: 'excluding:/LimitRange:default/excluded'}}}
# want abandoned argo-dropped
--- {kind: LimitRange, metadata: {name: excluded-and-dropped, annotations: {argocd.argoproj.io/tracking-id: 'excluding:/LimitRange:default/excluded-and-dropped'}}}

# These lists may be out of date.
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: reworded, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {sync: {status: Synced}, conditions: [{type: ExcludedResourceWarning, message: Something was left out}]}
--- {kind: LimitRange, metadata: {name: unnamed, annotations: {argocd.argoproj.io/tracking-id: 'reworded:/LimitRange:default/unnamed'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: failing, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: stale, requiresPruning: true}], conditions: [{type: InvalidSpecError}]}
--- {kind: LimitRange, metadata: {name: stale, annotations: {argocd.argoproj.io/tracking-id: 'failing:/LimitRange:default/stale'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: skipped, namespace: argocd, annotations: {argocd.argoproj.io/skip-reconcile: 'true'}}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {sync: {status: Synced}}
--- {kind: LimitRange, metadata: {name: unreconciled, annotations: {argocd.argoproj.io/tracking-id: 'skipped:/LimitRange:default/unreconciled'}}}

# Another Application has taken over, whatever the marks say. One for another cluster has not.
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: heir, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: renamed}, {kind: LimitRange, namespace: default, name: from-helm}]}
--- {kind: LimitRange, metadata: {name: renamed, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/renamed'}}}
--- {kind: LimitRange, metadata: {name: from-helm, annotations: {meta.helm.sh/release-name: old, meta.helm.sh/release-namespace: default}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: far, namespace: argocd}
spec: {destination: {server: 'https://spoke.test', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: namesake}]}
# want abandoned argo-application-gone
--- {kind: LimitRange, metadata: {name: namesake, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/namesake'}}}

# A cluster Secret gives a cluster its name. A name that none gives may be this cluster's.
--- {kind: Secret, metadata: {name: here, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}, stringData: {name: prod, server: 'https://kubernetes.default.svc'}}
--- {kind: Secret, metadata: {name: there, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}, stringData: {name: edge, server: 'https://spoke.test'}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: named, namespace: argocd}
spec: {destination: {name: prod, namespace: default}}
status: {sync: {status: Synced}}
# want abandoned argo-dropped
--- {kind: LimitRange, metadata: {name: by-name, annotations: {argocd.argoproj.io/tracking-id: 'named:/LimitRange:default/by-name'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: edge, namespace: argocd}
spec: {destination: {name: edge, namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: at-edge}]}
# want abandoned argo-application-gone
--- {kind: LimitRange, metadata: {name: at-edge, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/at-edge'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: unplaced, namespace: argocd}
spec: {destination: {name: unknown, namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: maybe}]}
--- {kind: LimitRange, metadata: {name: maybe, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/maybe'}}}
