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

# Nothing here says how this one tracks. Its label counts only where what the Application lists has it too.
--- {kind: ConfigMap, metadata: {name: argocd-cm, namespace: silent}, data: {installationID: silent}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: second, namespace: silent}
spec: {destination: {name: in-cluster, namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: second}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: third, namespace: silent}
spec: {destination: {name: in-cluster, namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: third}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: failing, namespace: silent}
spec: {destination: {name: in-cluster, namespace: default}}
status: {conditions: [{type: UnknownError}]}
--- {kind: LimitRange, metadata: {name: second, labels: {app.kubernetes.io/instance: second}}}
# want abandoned argo-dropped
--- {kind: LimitRange, metadata: {name: second-dropped, labels: {app.kubernetes.io/instance: second}}}
--- {kind: LimitRange, metadata: {name: not-thirds, labels: {app.kubernetes.io/instance: third}}}
--- {kind: ConfigMap, metadata: {name: may-be-listed, labels: {app.kubernetes.io/instance: failing}}}
