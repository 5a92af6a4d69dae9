--- {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSCluster, metadata: {name: prod}}
--- {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: prod}, spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: prod}}}
--- {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, metadata: {name: current}}
--- {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, metadata: {name: rollback}}
# want unused unreferenced
--- {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, metadata: {name: older}}
--- {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: workers}, spec: {clusterName: prod, template: {spec: {infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: current}}}}}
--- {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, metadata: {name: workers-1}, spec: {template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: rollback}}}}}
# want broken-reference missing error
--- {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: shapeless}, spec: {clusterName: prod, template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: absent}}}}}
# want broken-reference missing warning
--- {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineHealthCheck, metadata: {name: stray}, spec: {clusterName: absent}}
--- {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: moving}, spec: {paused: true, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: absent}}}
