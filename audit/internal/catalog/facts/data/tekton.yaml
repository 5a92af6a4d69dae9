# Fields: tektoncd/pipeline, config/300-crds. A resolver or a bundle fetches from outside the cluster.
references:
- from: PipelineRun.tekton.dev
  path: .spec.pipelineRef
  to: Pipeline.tekton.dev
  unless: &fetched [resolver, bundle]
  required: true
  optionalIf: [.status.pipelineSpec]
  effect: it cannot start
- from: [Pipeline.tekton.dev, TaskRun.tekton.dev]
  path: [.spec.tasks.taskRef, .spec.finally.taskRef, .spec.taskRef]
  to: Task.tekton.dev
  unless: *fetched
  required: true
  optionalIf: [.status.taskSpec]
  effect: it cannot run
finished:
- kinds: [PipelineRun.tekton.dev, TaskRun.tekton.dev, CustomRun.tekton.dev]
  when: [".status.conditions[type=Succeeded].status=True|False"]
  at: .status.completionTime
unused:
- kinds: ResolutionRequest.resolution.tekton.dev
  when: [.metadata.ownerReferences]
readByName:
- {reason: Tekton Chains signs with it, kinds: Secret, namespaces: "*tekton*", names: signing-secrets}
