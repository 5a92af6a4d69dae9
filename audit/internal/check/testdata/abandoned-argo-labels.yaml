# Under tracking by label, the field manager tells what Argo CD applied from what only inherited its label.
--- {kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}, data: {application.resourceTrackingMethod: label, installationID: team}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: site, namespace: argocd}
spec: {destination: {server: 'https://kubernetes.default.svc', namespace: default}}
status: {resources: [{kind: LimitRange, namespace: default, name: host}, {kind: LimitRange, namespace: default, name: made, requiresPruning: true}]}
--- {kind: LimitRange, metadata: {name: host, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: argocd-controller}]}}
# want abandoned argo-dropped
--- {kind: LimitRange, metadata: {name: dropped, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: argocd-controller}]}}
# want abandoned argo-application-gone
--- {kind: LimitRange, metadata: {name: lost, labels: {app.kubernetes.io/instance: removed}, managedFields: [{manager: argocd-controller}]}}
# want unprunable left-behind
--- {kind: LimitRange, metadata: {name: owned, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: argocd-controller}], ownerReferences: [{kind: LimitRange, name: host}]}}
# want unprunable left-behind
--- {kind: LimitRange, metadata: {name: adopted, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: argocd-controller}], ownerReferences: [{kind: LimitRange, name: host, controller: true}]}}
# want unprunable left-behind
--- {kind: LimitRange, metadata: {name: owned-and-lost, labels: {app.kubernetes.io/instance: removed}, managedFields: [{manager: argocd-controller}], ownerReferences: [{kind: LimitRange, name: host}]}}

# Healthy.
--- {kind: LimitRange, metadata: {name: made, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: operator}]}}
--- {kind: LimitRange, metadata: {name: child, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: operator}], ownerReferences: [{kind: LimitRange, name: host}]}}
--- {kind: LimitRange, metadata: {name: by-hand, labels: {app.kubernetes.io/instance: site}, managedFields: [{manager: kubectl-create}]}}
--- {kind: LimitRange, metadata: {name: by-chart, labels: {app.kubernetes.io/instance: removed}, managedFields: [{manager: helm}]}}
