# Each kind that can be unused or have a broken reference, beside a healthy twin, with the controllers running.
# Source: observed on Kubernetes 1.34.3
# want REPORT unused ConfigMap idle/internal: its name is a word of kube-root-ca.crt's description
# want REPORT unused Secret idle/spare-key: nothing names it
# want REPORT unused PersistentVolumeClaim idle/spare-disk: nothing mounts it
# want REPORT unused PersistentVolume idle-volume: no claim
# want REPORT unused ServiceAccount idle/spare-account: no Pod and no binding
# want REPORT unused Service idle/retired: selects nothing, though the controller gives it an EndpointSlice
# want IGNORE Endpoints idle/retired: made for its Service
# want IGNORE EndpointSlice idle/retired-*: made for its Service
# want REPORT unused Role idle/spare-role: no binding
# want REPORT unused ClusterRole idle-cluster-role: no binding
# want REPORT unused PodDisruptionBudget idle/old-budget: selects nothing
# want REPORT unused NetworkPolicy idle/old-policy: selects nothing
# want REPORT unused StorageClass idle-class: no claim or volume
# want REPORT unused PriorityClass idle-priority: no Pod
# want REPORT unused CustomResourceDefinition gadgets.idle.example.invalid: no instances
# want REPORT unused Pod idle/one-off: finished, with no owner
# want REPORT broken-reference Ingress idle/front: its backend is gone
# want REPORT broken-reference RoleBinding idle/no-role: its role is gone
# want REPORT broken-reference HorizontalPodAutoscaler idle/no-target: its target is gone
# want REPORT broken-reference VolumeAttachment idle-attachment: its Node and volume are gone
# want IGNORE Deployment idle/app: paused, with an optional reference to nothing
# want IGNORE Service idle/app: selects a template
# want IGNORE ServiceAccount idle/runner: named by a template
# want IGNORE PriorityClass idle-wanted-priority: named by a template
# want IGNORE PodDisruptionBudget idle/app: selects a template
# then: kubectl -n idle patch pod one-off --subresource=status --type=merge -p '{"status":{"phase":"Succeeded"}}'
# then: until kubectl -n idle get endpointslices -l kubernetes.io/service-name=retired -o name | grep -q .; do sleep 0.3; done
---
apiVersion: v1
kind: Namespace
metadata: {name: idle}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.idle.example.invalid}
spec:
  group: idle.example.invalid
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: internal, namespace: idle}
data: {k: v}
---
apiVersion: v1
kind: Secret
metadata: {name: spare-key, namespace: idle}
stringData: {value: placeholder}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: spare-disk, namespace: idle}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: idle-volume}
spec: {storageClassName: idle-by-hand, accessModes: [ReadOnlyMany], capacity: {storage: 1Mi}, hostPath: {path: /srv/idle}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: spare-account, namespace: idle}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner, namespace: idle}
---
apiVersion: v1
kind: Service
metadata: {name: retired, namespace: idle}
spec: {selector: {app: retired}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: app, namespace: idle}
spec: {selector: {app: app}, ports: [{port: 80}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: spare-role, namespace: idle}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: idle-cluster-role}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: no-role, namespace: idle}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: removed}
subjects: [{kind: ServiceAccount, name: runner, namespace: idle}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: old-budget, namespace: idle}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: retired}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: app, namespace: idle}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: app}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: old-policy, namespace: idle}
spec: {podSelector: {matchLabels: {app: retired}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front, namespace: idle}
spec: {defaultBackend: {service: {name: removed, port: {number: 80}}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: no-target, namespace: idle}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: removed}, maxReplicas: 2}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: idle-class}
provisioner: csi.example.invalid
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: idle-attachment}
spec: {attacher: csi.example.invalid, nodeName: removed, source: {persistentVolumeName: removed}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: idle-priority}
value: 10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: idle-wanted-priority}
value: 20
---
apiVersion: v1
kind: Pod
metadata: {name: one-off, namespace: idle}
spec: {restartPolicy: Never, containers: [{name: main, image: 'registry.invalid/app:1'}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: idle}
spec:
  replicas: 0
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      serviceAccountName: runner
      priorityClassName: idle-wanted-priority
      containers:
      - {name: main, image: 'registry.invalid/app:1', envFrom: [{configMapRef: {name: overrides, optional: true}}]}
