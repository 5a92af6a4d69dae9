# Fields: kubeflow/spark-operator, api/v1beta2.
references:
- from: [SparkApplication.sparkoperator.k8s.io, ScheduledSparkApplication.sparkoperator.k8s.io]
  path: [.spec.driver.serviceAccount, .spec.template.driver.serviceAccount]
  to: ServiceAccount
  required: true
  optionalIf: [.status.terminationTime, .spec.suspend=true]
  effect: its driver cannot start
finished:
- kinds: SparkApplication.sparkoperator.k8s.io
  when: [.status.applicationState.state=COMPLETED|FAILED]
  unless: [.spec.timeToLiveSeconds]
  at: .status.terminationTime
