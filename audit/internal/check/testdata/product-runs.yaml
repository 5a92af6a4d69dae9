--- {apiVersion: tekton.dev/v1, kind: Task, metadata: {name: build}}
--- {apiVersion: tekton.dev/v1, kind: Pipeline, metadata: {name: ci}, spec: {tasks: [{taskRef: {name: build}}, {taskRef: {resolver: hub, name: far}}]}}
# want broken-reference missing warning
--- {apiVersion: tekton.dev/v1, kind: Pipeline, metadata: {name: lacking}, spec: {tasks: [{taskRef: {kind: Task, name: absent}}]}}
--- {apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: running}, spec: {pipelineRef: {name: ci}}, status: {conditions: [{type: Succeeded, status: "Unknown"}], completionTime: "2025-06-01T00:00:00Z"}}
--- {apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: running-build, ownerReferences: [{apiVersion: tekton.dev/v1, kind: PipelineRun, name: running, controller: true}]}, status: {conditions: [{type: Succeeded, status: "True"}], completionTime: "2025-06-01T00:00:00Z"}}
# What a finished run names is spared, and its parts are reported through it.
--- {kind: Secret, metadata: {name: git-login}}
# want unused finished
--- {apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: done}, spec: {pipelineRef: {name: removed}, workspaces: [{secret: {secretName: git-login}}]}, status: {conditions: [{type: Succeeded, status: "False"}], completionTime: "2025-06-01T00:00:00Z"}}
--- {apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: done-build, ownerReferences: [{apiVersion: tekton.dev/v1, kind: PipelineRun, name: done, controller: true}]}, spec: {params: [{value: done}]}, status: {conditions: [{type: Succeeded, status: "False"}], completionTime: "2025-06-01T00:00:00Z"}}
--- {kind: Pod, metadata: {name: done-build-pod, ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: done-build, controller: true}]}, status: {phase: Failed}}

--- {apiVersion: argoproj.io/v1alpha1, kind: WorkflowTemplate, metadata: {name: report}}
--- {apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, metadata: {name: nightly}, spec: {workflowSpec: {workflowTemplateRef: {name: report}}}}
# want broken-reference missing warning
--- {apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, metadata: {name: lost}, spec: {workflowSpec: {workflowTemplateRef: {name: absent}}}}
--- {apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: history, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, name: nightly, controller: true}]}, status: {phase: Succeeded}}
--- {apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: busy}, status: {phase: Running}}
--- {apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: expiring}, spec: {ttlStrategy: {secondsAfterSuccess: 0}}, status: {phase: Succeeded}}
# want unused finished
--- {apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: failed}, spec: {ttlStrategy: {secondsAfterSuccess: 60}}, status: {phase: Failed, finishedAt: "2025-06-01T00:00:00Z"}}
--- {apiVersion: argoproj.io/v1alpha1, kind: WorkflowTaskResult, metadata: {name: failed-1, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: failed}]}}

--- {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: streaming}, status: {applicationState: {state: RUNNING}}}
--- {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: brief}, spec: {timeToLiveSeconds: 60}, status: {applicationState: {state: COMPLETED}}}
# want unused finished
--- {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: pi}, status: {applicationState: {state: COMPLETED}}}
# want broken-reference missing warning
--- {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: nameless}, spec: {driver: {serviceAccount: absent}}}

--- {kind: ConfigMap, metadata: {name: artifact-repositories}, data: {v1: "s3: {accessKeySecret: {name: bucket-login}}"}}
--- {kind: Secret, metadata: {name: bucket-login}}
--- {kind: ConfigMap, metadata: {name: plugin, labels: {workflows.argoproj.io/configmap-type: ExecutorPlugin}}}
