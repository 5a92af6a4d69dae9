--- {kind: Node, metadata: {name: n1}}
--- {apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: general}}
# want unused unreferenced
--- {apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: spare}}
--- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: sound}, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}}}}}
--- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: automatic}, spec: {template: {spec: {nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: builtin}}}}}
# want broken-reference missing error
--- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: classless}, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: absent}}}}}
--- {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: joined}, spec: {nodeClassRef: {name: general}}, status: {nodeName: n1}}
# want broken-reference missing warning
--- {apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: leaked}, spec: {nodeClassRef: {name: general}}, status: {nodeName: gone}}
