# A controller that runs, known by its rights. Its twin may write only in its own namespace.
--- {kind: Deployment, metadata: {name: mill, namespace: ops}, spec: {template: {spec: {serviceAccountName: mill}}}}
--- {kind: ServiceAccount, metadata: {name: mill, namespace: ops}}
--- {kind: Role, metadata: {name: mill, namespace: ops}, rules: [{apiGroups: [mill.test], resources: [wheels, wheels/finalizers], verbs: [update]}]}
--- {kind: RoleBinding, metadata: {name: mill, namespace: ops}, roleRef: {kind: Role, name: mill}, subjects: [{kind: ServiceAccount, name: mill}]}
# want stuck-deletion controller-blocked
--- {apiVersion: mill.test/v1, kind: Wheel, metadata: {name: tended, namespace: ops, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [mill.test/stop]}, status: {conditions: [{type: Ready, status: 'False', message: the river is dry}, {type: Degraded, status: 'False', message: all is well}]}}
# want stuck-deletion finalizer
--- {apiVersion: mill.test/v1, kind: Wheel, metadata: {name: untended, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [mill.test/stop, mill.test/oil]}}
--- {kind: PersistentVolumeClaim, metadata: {name: flour, ownerReferences: [{apiVersion: mill.test/v1, kind: Wheel, name: untended}]}}

# One that is scaled to zero, known by its name, and one that runs outside the cluster.
--- {kind: Deployment, metadata: {name: velero, namespace: ops}, spec: {replicas: 0}}
# want stuck-deletion finalizer
--- {apiVersion: velero.io/v1, kind: Restore, metadata: {name: paused, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [restores.velero.io/external-resources-finalizer]}}
# want stuck-deletion controller-blocked
--- {apiVersion: far.test/v1, kind: Pail, metadata: {name: remote, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [far.test/empty], managedFields: [{manager: far, subresource: status, time: '2026-01-01T11:50:00Z'}]}, status: {errorMessage: the bucket is not empty}}

# What is missing counts if the catalog or the object's own status says that it is needed.
--- {apiVersion: aws.cloud.test/v1, kind: ProviderConfig, metadata: {name: present}}
# want stuck-deletion missing-reference
--- {apiVersion: s3.aws.cloud.test/v1, kind: Store, metadata: {name: stranded, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [finalizer.managedresource.crossplane.io]}, spec: {providerConfigRef: {name: absent}}}
# want stuck-deletion missing-reference
--- {apiVersion: far.test/v1, kind: Pail, metadata: {name: locked-out, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [far.test/empty]}, spec: {login: {keySecretRef: {name: far-key}}}, status: {conditions: [{type: SyncError, status: 'True', message: 'secret "far-key" not found'}]}}
# want stuck-deletion finalizer
--- {apiVersion: far.test/v1, kind: Pail, metadata: {name: silent, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [far.test/empty]}, spec: {secretName: far-key}}

# want stuck-deletion in-use
--- {kind: ResourceClaim, metadata: {name: gpu, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [resource.kubernetes.io/delete-protection]}, status: {reservedFor: [{resource: pods, name: train}]}}
--- {kind: Pod, metadata: {name: train}}
# want stuck-deletion finalizer
--- {kind: ConfigMap, metadata: {name: protected, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [future.kubernetes.io/protection]}}

# A machine waits for the drain of a Node that is not itself being deleted.
# want stuck-deletion drain-blocked
--- {apiVersion: cluster.x-k8s.io/v1, kind: Machine, metadata: {name: m1, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [machine.cluster.x-k8s.io]}, status: {nodeRef: {kind: Node, name: n1}}}
--- {kind: Node, metadata: {name: n1}}
--- {kind: Pod, metadata: {name: strict, labels: {app: strict}}, spec: {nodeName: n1}}
--- {kind: PodDisruptionBudget, metadata: {name: strict}, spec: {selector: {matchLabels: {app: strict}}}, status: {disruptionsAllowed: 0}}
--- {kind: Pod, metadata: {name: roomy, labels: {app: roomy}}, spec: {nodeName: n1}}
--- {kind: PodDisruptionBudget, metadata: {name: roomy}, spec: {selector: {matchLabels: {app: roomy}}}, status: {disruptionsAllowed: 1}}
--- {kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: Unknown, reason: NodeStatusUnknown}]}}
# want stuck-deletion node-unresponsive
--- {kind: Pod, metadata: {name: lost, deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: {nodeName: n2}}

--- {apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}}
# want stuck-deletion missing-reference
--- {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: homeless, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: team, destination: {name: in-cluster}}}
# want stuck-deletion unconfirmed
--- {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: careful, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, destination: {name: in-cluster}}, status: {resources: [{kind: ConfigMap, namespace: default, name: dear}]}}
--- {kind: ConfigMap, metadata: {name: dear, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}}
# want stuck-deletion finalizer
--- {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: parent, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, destination: {name: in-cluster}}, status: {resources: [{kind: Deployment, namespace: default, name: waved}]}}
# want stuck-deletion finalizer
--- {kind: Deployment, metadata: {name: waved, deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [wave.pusher.com/finalizer]}}
--- {kind: ConfigMap, metadata: {name: precious, ownerReferences: [{kind: Deployment, name: waved}]}}
