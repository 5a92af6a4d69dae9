# Argo CD 3 tracks by annotation unless told otherwise, and an installation with an ID has only the objects with that ID.
--- {kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}, data: {installationID: team}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: site, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: listed}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: new, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: absent}]}
--- {kind: LimitRange, metadata: {name: listed, annotations: {argocd.argoproj.io/tracking-id: 'site:/LimitRange:default/listed', argocd.argoproj.io/installation-id: team}}}
# want abandoned argo-dropped
--- {kind: LimitRange, metadata: {name: dropped, annotations: {argocd.argoproj.io/tracking-id: 'site:/LimitRange:default/dropped', argocd.argoproj.io/installation-id: team}}}
# want abandoned argo-application-gone
--- {kind: LimitRange, metadata: {name: lost, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/lost', argocd.argoproj.io/installation-id: team}}}

# Healthy.
--- {kind: LimitRange, metadata: {name: no-id, annotations: {argocd.argoproj.io/tracking-id: 'removed:/LimitRange:default/no-id'}}}
--- {kind: LimitRange, metadata: {name: no-id-namesake, annotations: {argocd.argoproj.io/tracking-id: 'site:/LimitRange:default/no-id-namesake'}}}
--- {kind: LimitRange, metadata: {name: other-id, annotations: {argocd.argoproj.io/tracking-id: 'site:/LimitRange:default/other-id', argocd.argoproj.io/installation-id: hub}}}
--- {kind: LimitRange, metadata: {name: labelled, labels: {app.kubernetes.io/instance: new}}}
--- {kind: LimitRange, metadata: {name: released, labels: {app.kubernetes.io/instance: gone}, managedFields: [{manager: argocd-controller}]}}
--- {kind: Secret, metadata: {name: argocd-repo-server-tls, namespace: argocd}}
--- {kind: Secret, metadata: {name: sign-on, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}}
