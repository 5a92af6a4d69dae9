runtimeLabels:
- reason: Set by the workload's controller
  labels: [statefulset.kubernetes.io/pod-name, apps.kubernetes.io/pod-index, controller-revision-hash, batch.kubernetes.io/job-completion-index]
- reason: Set on whichever replica leads or follows
  labels:
    - spilo-role
    - role=master
    - role=primary
    - role=replica
    - postgres-operator.crunchydata.com/role
    - cnpg.io/instanceRole
    - vault-active
    - openbao-active
    - isMaster
- reason: Set by the Job controller. With no value, these match only a selector that asks for the label to exist
  labels: [job-name=, batch.kubernetes.io/job-name=, pod-template-hash=]
