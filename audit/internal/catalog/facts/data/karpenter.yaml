# Fields: kubernetes-sigs/karpenter, pkg/apis/crds.
references:
- from: [NodePool.karpenter.sh, NodeClaim.karpenter.sh]
  path: [.spec.template.spec.nodeClassRef, .spec.nodeClassRef]
  to: EC2NodeClass.karpenter.k8s.aws
  required: true
  severity: error
  effect: no node can be launched for it
- from: NodeClaim.karpenter.sh
  path: .status.nodeName
  to: Node
  required: true
  effect: its instance may be running, and paid for, outside the cluster
unused:
- kinds: EC2NodeClass.karpenter.k8s.aws
