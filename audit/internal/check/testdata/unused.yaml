# want unused unreferenced info
--- {kind: ConfigMap, metadata: {name: idle}}
# want unused unreferenced info
--- {kind: Secret, metadata: {name: spare-login}}
# want unused unreferenced info
--- {kind: PersistentVolumeClaim, metadata: {name: idle}}
# want unused unreferenced info
--- {kind: ServiceAccount, metadata: {name: idle}}
# want unused unreferenced info
--- {kind: Role, metadata: {name: idle}}
# want unused unreferenced info
--- {kind: ClusterRole, metadata: {name: idle}}
# want unused unreferenced info
--- {kind: StorageClass, metadata: {name: idle}}
# want unused unreferenced info
--- {kind: PriorityClass, metadata: {name: idle}}
# want unused unclaimed
--- {kind: PersistentVolume, metadata: {name: released}, spec: {claimRef: {namespace: default, name: removed}}}
# want unused unclaimed
--- {kind: PersistentVolume, metadata: {name: spare}}
# want unused selects-nothing
--- {kind: Service, metadata: {name: idle}, spec: {selector: {app: removed}}}
# want unused selects-nothing
--- {kind: Service, metadata: {name: removed-0}, spec: {selector: {statefulset.kubernetes.io/pod-name: removed-0}}}
# want unused selects-nothing
--- {kind: PodDisruptionBudget, metadata: {name: idle}}
# want unused selects-nothing
--- {kind: NetworkPolicy, metadata: {name: idle}, spec: {podSelector: {matchLabels: {app: removed}}}}
# want unused named-by-leftovers
--- {kind: Role, metadata: {name: bound}}
# want unused no-subjects
--- {kind: RoleBinding, metadata: {name: idle}, roleRef: {kind: Role, name: bound}}
# want unused no-backends
--- {kind: Ingress, metadata: {name: idle}}
# want unused no-instances
--- {kind: CustomResourceDefinition, metadata: {name: idles.idle.test}, spec: {group: idle.test, names: {kind: Idle, plural: idles}, versions: [{name: v1, served: true}]}, status: {conditions: [{type: Established, status: 'True'}]}}
# want unused finished
--- {kind: Job, metadata: {name: done}, status: {conditions: [{type: Failed, status: 'True'}]}}
--- {kind: Pod, metadata: {name: done-x, ownerReferences: [{kind: Job, name: done, controller: true}]}, status: {phase: Failed}}
# want unused finished
--- {kind: Pod, metadata: {name: done}, status: {phase: Succeeded}}

# Neither of these keeps every Secret in use.
--- {kind: ClusterRole, metadata: {name: 'system:star'}, rules: [{apiGroups: [''], resources: [secrets], resourceNames: ['*']}]}
--- {kind: StorageClass, metadata: {name: keyed}, parameters: {csi.storage.k8s.io/node-stage-secret-name: '${pvc.name}', csi.storage.k8s.io/node-stage-secret-namespace: '${pvc.namespace}'}}
--- {kind: PersistentVolumeClaim, metadata: {name: vault, annotations: {helm.sh/resource-policy: keep}}, spec: {storageClassName: keyed}}
--- {kind: Secret, metadata: {name: vault}}
