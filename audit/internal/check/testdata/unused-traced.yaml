# Leftovers do not hide each other.
# want unused no-backends
--- {kind: Ingress, metadata: {name: old}, spec: {ingressClassName: old, tls: [{secretName: old-tls}], defaultBackend: {service: {name: old-web}}}}
# want unused selects-nothing
--- {kind: Service, metadata: {name: old-web}, spec: {selector: {app: old}}}
# want unused named-by-leftovers
--- {kind: Secret, metadata: {name: old-tls}}
# want unused named-by-leftovers
--- {kind: IngressClass, metadata: {name: old}}
# want unused finished
--- {kind: Job, metadata: {name: import}, spec: {template: {metadata: {labels: {app: import}}, spec: {volumes: [{configMap: {name: import-plan}}]}}}, status: {conditions: [{type: Complete, status: 'True'}]}}
# want unused named-by-leftovers
--- {kind: ConfigMap, metadata: {name: import-plan}, data: {key: import-key}}
# want unused unreferenced
--- {kind: Secret, metadata: {name: import-key}}
# want unused selects-nothing
--- {kind: Service, metadata: {name: import}, spec: {selector: {app: import}}}

# A word in passing does not hide a load balancer, or an older generation.
# want unused selects-nothing
--- {kind: Service, metadata: {name: front}, spec: {type: LoadBalancer, selector: {app: old}}}
# want unused unreferenced
--- {kind: ConfigMap, metadata: {name: settings-v1, labels: {app.kubernetes.io/part-of: shop}}}
# want unused unreferenced
--- {kind: ConfigMap, metadata: {name: pages-7b5c2h8k4m, labels: {app.kubernetes.io/part-of: shop}}}

# The labels of a live workload cover neither a claim, nor another instance, nor another namespace.
# want unused unreferenced
--- {kind: PersistentVolumeClaim, metadata: {name: scratch, labels: {app.kubernetes.io/part-of: shop}}, spec: {storageClassName: keyed}}
# want unused unreferenced
--- {kind: Secret, metadata: {name: other-instance, labels: {app.kubernetes.io/name: web, app.kubernetes.io/instance: green}}}
# want unused unreferenced
--- {kind: Secret, metadata: {name: shipped, namespace: former, labels: {app.kubernetes.io/name: web, app.kubernetes.io/instance: blue}}}

# What storage or an allowed object names stays with it.
--- {kind: StorageClass, metadata: {name: keyed}, parameters: {csi.storage.k8s.io/node-stage-secret-name: disk-key, csi.storage.k8s.io/node-stage-secret-namespace: default}}
--- {kind: Secret, metadata: {name: disk-key}}
# want unused unreferenced
--- {kind: ConfigMap, metadata: {name: for-ci, annotations: {auditor/allow: CI reads it}}, data: {login: ci-login}}
--- {kind: Secret, metadata: {name: ci-login}}

# All that follows is alive.
---
kind: Deployment
metadata: {name: web, labels: {app.kubernetes.io/part-of: shop, app.kubernetes.io/name: web, app.kubernetes.io/instance: blue}}
spec:
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - env: [{value: front}]
          envFrom: [{configMapRef: {name: settings-v2}}]
          readinessProbe: {exec: {command: [check, by-probe]}}
          lifecycle: {preStop: {httpGet: {path: /drain/by-hook}}}
--- {kind: ConfigMap, metadata: {name: settings-v2}, data: {more: 'include: nested'}}
--- {kind: ConfigMap, metadata: {name: nested}, data: {login: by-setting}}
--- {kind: Secret, metadata: {name: by-setting}}
--- {kind: Secret, metadata: {name: by-probe}}
--- {kind: Secret, metadata: {name: by-hook}}
--- {kind: Secret, metadata: {name: shipped, labels: {app.kubernetes.io/part-of: shop}}}
--- {kind: ClusterRole, metadata: {name: shipped-viewer, labels: {app.kubernetes.io/name: web, app.kubernetes.io/instance: blue}}}
--- {kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}
--- {kind: Ingress, metadata: {name: web}, spec: {ingressClassName: edge, defaultBackend: {service: {name: web}}}}
--- {kind: IngressClass, metadata: {name: edge}}
--- {kind: IngressClass, metadata: {name: fallback, annotations: {ingressclass.kubernetes.io/is-default-class: 'true'}}}
--- {kind: Ingress, metadata: {name: moved, annotations: {nginx.ingress.kubernetes.io/permanent-redirect: 'https://example.test'}}, spec: {defaultBackend: {service: {name: nowhere}}}}
--- {kind: Service, metadata: {name: nowhere}, spec: {selector: {app: none}}}
--- {kind: Secret, metadata: {name: cloud-login, namespace: kube-system}}
--- {kind: ValidatingAdmissionPolicy, metadata: {name: limits}, spec: {paramKind: {apiVersion: v1, kind: ConfigMap}}}
--- {kind: ValidatingAdmissionPolicyBinding, metadata: {name: limits}, spec: {policyName: limits, paramRef: {selector: {matchLabels: {role: limit}}}}}
--- {kind: ConfigMap, metadata: {name: ceiling, namespace: former, labels: {role: limit}}}
--- {kind: PersistentVolumeClaim, metadata: {name: waiting, annotations: {helm.sh/resource-policy: keep}}, spec: {selector: {matchLabels: {disk: fast}}}}
--- {kind: PersistentVolume, metadata: {name: picked, labels: {disk: fast}}}
--- {kind: ConfigMap, metadata: {name: parent}}
--- {kind: Pod, metadata: {name: child, ownerReferences: [{kind: ConfigMap, name: parent}]}}
--- {kind: Secret, metadata: {name: settings-oauth2, namespace: former, labels: {app.kubernetes.io/part-of: shop}}}
--- {kind: Secret, metadata: {name: no-instance, labels: {app.kubernetes.io/name: web}}}
--- {kind: ResourceQuota, metadata: {name: disks}, spec: {hard: {gold.storageclass.storage.k8s.io/requests.storage: 1Gi}}}
--- {kind: StorageClass, metadata: {name: gold}}
--- {kind: Node, metadata: {name: worker}}
--- {kind: VolumeAttachment, metadata: {name: inline}, spec: {nodeName: worker, source: {inlineVolumeSpec: {csi: {controllerPublishSecretRef: {name: detach}}}}}}
--- {kind: Secret, metadata: {name: detach}}
--- {apiVersion: run.test/v1, kind: Batch, metadata: {name: nightly}, spec: {template: {metadata: {labels: {app: batcher}}}}}
--- {kind: NetworkPolicy, metadata: {name: batcher}, spec: {podSelector: {matchExpressions: [{key: app, operator: In, values: [batcher]}]}}}
--- {kind: StatefulSet, metadata: {name: db}, spec: {replicas: 0, volumeClaimTemplates: [{metadata: {name: data}, spec: {selector: {matchLabels: {for: db}}}}]}}
--- {kind: PersistentVolume, metadata: {name: for-db, labels: {for: db}}}
