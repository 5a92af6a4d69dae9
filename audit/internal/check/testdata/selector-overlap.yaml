# want selector-overlap identical-selectors warning
--- {kind: Deployment, metadata: {name: a, namespace: same}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
# want selector-overlap identical-selectors warning
--- {kind: StatefulSet, metadata: {name: b, namespace: same}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
# want selector-overlap selects-other-workload info
--- {kind: Deployment, metadata: {name: a, namespace: wide}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
--- {kind: Deployment, metadata: {name: b, namespace: wide}, spec: {selector: {matchLabels: {app: x, part: b}}, template: {metadata: {labels: {app: x, part: b}}}}}
# want selector-overlap selects-other-workload warning
--- {kind: Deployment, metadata: {name: a, namespace: counted}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
--- {kind: Deployment, metadata: {name: b, namespace: counted}, spec: {selector: {matchLabels: {app: x, part: b}}, template: {metadata: {labels: {app: x, part: b}}}}}
--- {kind: PodDisruptionBudget, metadata: {name: a, namespace: counted}, spec: {selector: {matchLabels: {app: x}}}}
# want selector-overlap selects-other-workload warning
--- {kind: Deployment, metadata: {name: a, namespace: scaled}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
--- {kind: Deployment, metadata: {name: b, namespace: scaled}, spec: {selector: {matchLabels: {app: x, part: b}}, template: {metadata: {labels: {app: x, part: b}}}}}
# want selector-overlap autoscaler-counts-others
--- {kind: HorizontalPodAutoscaler, metadata: {name: a, namespace: scaled}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
--- {kind: Deployment, metadata: {name: a, namespace: batch}, spec: {selector: {matchLabels: {app: x, part: a}}, template: {metadata: {labels: {app: x, part: a}}}}}
--- {kind: CronJob, metadata: {name: tidy, namespace: batch}, spec: {jobTemplate: {spec: {template: {metadata: {labels: {app: x}}}}}}}
# want selector-overlap service-selects-batch
--- {kind: Service, metadata: {name: web, namespace: batch}, spec: {selector: {app: x}, ports: [{port: 80}]}}
--- {kind: Deployment, metadata: {name: web, namespace: worker}, spec: {selector: {matchLabels: {app: x, part: web}}, template: {metadata: {labels: {app: x, part: web}}, spec: {containers: [{ports: [{containerPort: 9000}]}]}}}}
--- {kind: Deployment, metadata: {name: worker, namespace: worker}, spec: {selector: {matchLabels: {app: x, part: worker}}, template: {metadata: {labels: {app: x, part: worker}}}}}
# want selector-overlap service-selects-worker
--- {kind: Service, metadata: {name: all, namespace: worker}, spec: {selector: {app: x}, ports: [{port: 80, targetPort: 9000}]}}
--- {kind: Service, metadata: {name: peers, namespace: worker}, spec: {selector: {app: x}, ports: [{port: 9000}], clusterIP: None}}
--- {kind: Deployment, metadata: {name: a, namespace: twice}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
# want selector-overlap autoscalers-overlap error
--- {kind: HorizontalPodAutoscaler, metadata: {name: one, namespace: twice}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
# want selector-overlap autoscalers-overlap error
--- {kind: HorizontalPodAutoscaler, metadata: {name: two, namespace: twice}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
# want selector-overlap budgets-overlap error
--- {kind: PodDisruptionBudget, metadata: {name: all, namespace: twice}, spec: {selector: {matchLabels: {}}}}
# want selector-overlap budgets-overlap error
--- {kind: PodDisruptionBudget, metadata: {name: a, namespace: twice}, spec: {selector: {matchLabels: {app: x}}}}

# Healthy: a canary, a headless twin, a Job that lacks the named port, and a workload's own ReplicaSet.
--- {kind: Deployment, metadata: {name: stable, namespace: default}, spec: {selector: {matchLabels: {app: x, track: stable}}, template: {metadata: {labels: {app: x, track: stable}}, spec: {containers: [{ports: [{name: http, containerPort: 80}]}]}}}}
--- {kind: Deployment, metadata: {name: canary, namespace: default}, spec: {selector: {matchLabels: {app: x, track: canary}}, template: {metadata: {labels: {app: x, track: canary}}, spec: {containers: [{ports: [{name: http, containerPort: 80}]}]}}}}
--- {kind: Service, metadata: {name: web, namespace: default}, spec: {selector: {app: x}, ports: [{port: 80}]}}
--- {kind: Service, metadata: {name: twin, namespace: default}, spec: {selector: {app: x}, ports: [{port: 80}], clusterIP: None}}
--- {kind: HorizontalPodAutoscaler, metadata: {name: stable, namespace: default}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: stable}}}
--- {kind: HorizontalPodAutoscaler, metadata: {name: canary, namespace: default}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: canary}}}
--- {kind: PodDisruptionBudget, metadata: {name: stable, namespace: default}, spec: {selector: {matchLabels: {track: stable}}}}
--- {kind: PodDisruptionBudget, metadata: {name: canary, namespace: default}, spec: {selector: {matchLabels: {track: canary}}}}
--- {kind: Deployment, metadata: {name: a, namespace: named}, spec: {selector: {matchLabels: {app: x, part: a}}, template: {metadata: {labels: {app: x, part: a}}, spec: {containers: [{ports: [{name: http, containerPort: 80}]}]}}}}
--- {kind: CronJob, metadata: {name: tidy, namespace: named}, spec: {jobTemplate: {spec: {template: {metadata: {labels: {app: x}}}}}}}
--- {kind: Service, metadata: {name: web, namespace: named}, spec: {selector: {app: x}, ports: [{port: 80, targetPort: http}]}}
---
kind: ReplicaSet
metadata: {name: stable-5d8, ownerReferences: [{kind: Deployment, name: stable, controller: true}]}
spec: {selector: {matchLabels: {app: x, track: stable}}, template: {metadata: {labels: {app: x, track: stable}}}}
# A canary that the stable selector also matches, and that declares no port.
--- {kind: Deployment, metadata: {name: cart, namespace: subset}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}, spec: {containers: [{ports: [{containerPort: 80}]}]}}}}
--- {kind: Deployment, metadata: {name: cart-next, namespace: subset}, spec: {selector: {matchLabels: {app: x, track: canary}}, template: {metadata: {labels: {app: x, track: canary}}}}}
--- {kind: Service, metadata: {name: cart, namespace: subset}, spec: {selector: {app: x}, ports: [{port: 80}]}}
# Budgets go by a Pod's own labels: both of these match the template, and only one matches the Pod.
--- {kind: StatefulSet, metadata: {name: pg, namespace: roles}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
--- {kind: Pod, metadata: {name: pg-0, namespace: roles, labels: {app: x, role: master}, ownerReferences: [{kind: StatefulSet, name: pg, controller: true}]}}
--- {kind: PodDisruptionBudget, metadata: {name: replicas, namespace: roles}, spec: {selector: {matchExpressions: [{key: role, operator: NotIn, values: [master]}]}}}
--- {kind: PodDisruptionBudget, metadata: {name: master, namespace: roles}, spec: {selector: {matchExpressions: [{key: role, operator: NotIn, values: [replica]}]}}}
--- {kind: StatefulSet, metadata: {name: db, namespace: led}, spec: {selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}}}}
--- {kind: Pod, metadata: {name: db-0, namespace: led, labels: {app: x, role: master}, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}}
# want selector-overlap budgets-overlap error
--- {kind: PodDisruptionBudget, metadata: {name: all, namespace: led}, spec: {selector: {matchLabels: {app: x}}}}
# want selector-overlap budgets-overlap error
--- {kind: PodDisruptionBudget, metadata: {name: master, namespace: led}, spec: {selector: {matchLabels: {role: master}}}}
