---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: site, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: ConfigMap, namespace: default, name: listed}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: labelled, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: Secret, namespace: default, name: source}, {kind: Cache, namespace: default, name: sessions}]}
# want abandoned argo-dropped
--- {kind: ConfigMap, metadata: {name: dropped, annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/dropped'}}}
# want abandoned argo-application-gone
--- {kind: ConfigMap, metadata: {name: lost, annotations: {argocd.argoproj.io/tracking-id: 'removed:/ConfigMap:default/lost'}}}
# want abandoned argo-dropped
--- {kind: Deployment, metadata: {name: stray, labels: {app.kubernetes.io/instance: labelled}}}
# want abandoned argo-application-gone
--- {kind: Deployment, metadata: {name: lost, labels: {argocd.argoproj.io/instance: retired}}}

# Healthy.
--- {kind: ConfigMap, metadata: {name: listed, annotations: {argocd.argoproj.io/tracking-id: 'argocd_site:/ConfigMap:default/listed'}}}
--- {kind: ConfigMap, metadata: {name: copy, annotations: {argocd.argoproj.io/tracking-id: 'removed:/ConfigMap:default/original'}}}
--- {kind: ConfigMap, metadata: {name: listed, namespace: replica, annotations: {argocd.argoproj.io/tracking-id: 'removed:/ConfigMap:default/listed'}}}
--- {kind: ConfigMap, metadata: {name: pinned, annotations: {argocd.argoproj.io/tracking-id: 'removed:/ConfigMap:default/pinned', argocd.argoproj.io/sync-options: Delete=confirm}}}
--- {kind: ConfigMap, metadata: {name: hook, annotations: {argocd.argoproj.io/tracking-id: 'site:/ConfigMap:default/hook', argocd.argoproj.io/hook: PreSync}}}
--- {kind: ConfigMap, metadata: {name: foreign, annotations: {argocd.argoproj.io/tracking-id: 'removed:/ConfigMap:default/foreign', argocd.argoproj.io/installation-id: hub}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: careful, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}, syncPolicy: {syncOptions: [Prune=confirm]}}
status: {resources: [{kind: ConfigMap, namespace: default, name: x}]}
--- {kind: ConfigMap, metadata: {name: spared, annotations: {argocd.argoproj.io/tracking-id: 'careful:/ConfigMap:default/spared'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: broken, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: ConfigMap, namespace: default, name: x}], conditions: [{type: ComparisonError}]}
--- {kind: ConfigMap, metadata: {name: unsure, annotations: {argocd.argoproj.io/tracking-id: 'broken:/ConfigMap:default/unsure'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: spoke, namespace: argocd}
spec: {destination: {name: spoke, namespace: default}}
status: {resources: [{kind: ConfigMap, namespace: default, name: x}]}
--- {kind: ConfigMap, metadata: {name: namesake, annotations: {argocd.argoproj.io/tracking-id: 'spoke:/ConfigMap:default/namesake'}}}
# A label that a chart set, that a controller passed on, or that this installation does not go by.
--- {kind: Deployment, metadata: {name: generic, labels: {app.kubernetes.io/instance: nobody}}}
--- {kind: Deployment, metadata: {name: by-chart, labels: {app.kubernetes.io/instance: site}}}
--- {kind: Deployment, metadata: {name: unrelated, namespace: other, labels: {app.kubernetes.io/instance: labelled}}}
--- {kind: Secret, metadata: {name: source, labels: {app.kubernetes.io/instance: labelled}}}
--- {kind: Deployment, metadata: {name: reader, namespace: replica}, spec: {template: {spec: {imagePullSecrets: [{name: source}]}}}}
--- {kind: Secret, metadata: {name: source, namespace: replica, labels: {app.kubernetes.io/instance: labelled}}}
--- {apiVersion: cache.test/v1, kind: Cache, metadata: {name: sessions}, status: {login: cache-login}}
--- {kind: Secret, metadata: {name: cache-login, labels: {app.kubernetes.io/instance: labelled}}}
--- {kind: Pod, metadata: {name: user}, spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
--- {kind: PersistentVolumeClaim, metadata: {name: data, labels: {app.kubernetes.io/instance: labelled}}}
--- {kind: ConfigMap, metadata: {name: argocd-cm, namespace: second}, data: {application.resourceTrackingMethod: annotation}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: modern, namespace: second}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: ConfigMap, namespace: default, name: x}]}
--- {kind: Deployment, metadata: {name: ignored, labels: {app.kubernetes.io/instance: modern}}}
