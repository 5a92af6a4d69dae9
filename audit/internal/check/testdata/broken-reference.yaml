# want broken-reference missing error
--- {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{envFrom: [{secretRef: {name: removed}}]}]}}}}
# want broken-reference missing warning
--- {kind: StatefulSet, metadata: {name: paused}, spec: {replicas: 0, template: {spec: {serviceAccountName: removed}}}}
# want broken-reference missing
--- {kind: Pod, metadata: {name: bare}, spec: {priorityClassName: removed, volumes: [{persistentVolumeClaim: {claimName: data}}, {persistentVolumeClaim: {claimName: static}}]}}
# want broken-reference missing
--- {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: removed}}
# want broken-reference missing
--- {kind: Ingress, metadata: {name: shop}, spec: {defaultBackend: {service: {name: removed}}}}
# want broken-reference missing
--- {kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: removed}}}
# want broken-reference missing
--- {kind: RoleBinding, metadata: {name: no-role}, roleRef: {kind: Role, name: removed}, subjects: [{kind: User, name: someone}]}
# want broken-reference missing
--- {kind: ClusterRoleBinding, metadata: {name: no-account}, roleRef: {kind: ClusterRole, name: reader}, subjects: [{kind: ServiceAccount, namespace: removed, name: ci}]}
# want unused named-by-leftovers
--- {kind: ClusterRole, metadata: {name: reader}}
# want broken-reference missing
--- {kind: MutatingWebhookConfiguration, metadata: {name: injector}, webhooks: [{clientConfig: {service: {namespace: default, name: removed}}}]}
# want broken-reference missing
--- {kind: VolumeAttachment, metadata: {name: csi-1}, spec: {nodeName: removed, source: {persistentVolumeName: disk}}}

# Healthy, or reported through its workload.
--- {kind: ReplicaSet, metadata: {name: web-5d8, ownerReferences: [{kind: Deployment, name: web, controller: true}]}, spec: {template: {spec: {serviceAccountName: removed}}}}
---
kind: DaemonSet
metadata: {name: optional}
spec:
  template:
    spec:
      serviceAccountName: default
      priorityClassName: system-node-critical
      imagePullSecrets: [{name: removed}]
      containers: [{env: [{valueFrom: {secretKeyRef: {name: removed, optional: true}}}]}]
      volumes: [{configMap: {name: removed, optional: true}}, {configMap: {name: kube-root-ca.crt}}]
--- {kind: Job, metadata: {name: done}, spec: {ttlSecondsAfterFinished: 60, template: {spec: {serviceAccountName: removed}}}, status: {conditions: [{type: Complete, status: 'True'}]}}
--- {kind: Ingress, metadata: {name: issuing, annotations: {cert-manager.io/issuer: acme}}, spec: {tls: [{secretName: coming}], defaultBackend: {service: {name: redirect, port: {name: use-annotation}}}}}
--- {kind: PersistentVolume, metadata: {name: disk}, spec: {storageClassName: manual}}
--- {kind: PersistentVolumeClaim, metadata: {name: static}, spec: {storageClassName: manual}}
