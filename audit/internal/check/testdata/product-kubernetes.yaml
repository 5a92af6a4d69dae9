--- {kind: Deployment, metadata: {name: train}, spec: {template: {spec: {runtimeClassName: gpu, resourceClaims: [{name: a, resourceClaimTemplateName: used}, {name: b, resourceClaimName: shared}], volumes: [{name: d, persistentVolumeClaim: {claimName: data}}, {name: t, projected: {sources: [{clusterTrustBundle: {name: named}}]}}]}}}}
--- {kind: DeviceClass, metadata: {name: gpu.example.com}}
--- {kind: ResourceClaimTemplate, metadata: {name: used}, spec: {spec: {devices: {requests: [{name: g, exactly: {deviceClassName: gpu.example.com}}]}}}}
# want unused unreferenced
--- {kind: ResourceClaimTemplate, metadata: {name: spare}}
# want broken-reference missing warning
--- {kind: ResourceClaim, metadata: {name: shared}, spec: {devices: {requests: [{name: g, exactly: {deviceClassName: fpga.example.com}}]}}}
# want unused unreferenced
--- {kind: ResourceClaim, metadata: {name: idle}}
--- {kind: ResourceClaim, metadata: {name: reserved}, status: {reservedFor: [{resource: things, name: x}]}}
--- {kind: RuntimeClass, metadata: {name: gpu}}
# want unused unreferenced
--- {kind: RuntimeClass, metadata: {name: sandbox}}
--- {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeAttributesClassName: fast}}
--- {kind: VolumeAttributesClass, metadata: {name: fast}}
# want unused unreferenced
--- {kind: VolumeAttributesClass, metadata: {name: slow}}
# want broken-reference missing error
--- {kind: PersistentVolumeClaim, metadata: {name: tuned}, spec: {volumeAttributesClassName: absent}}
# want broken-reference missing error
--- {kind: PersistentVolumeClaim, metadata: {name: clone}, spec: {dataSource: {kind: PersistentVolumeClaim, name: absent}}}
--- {apiVersion: certificates.k8s.io/v1beta1, kind: ClusterTrustBundle, metadata: {name: named}}
--- {apiVersion: certificates.k8s.io/v1beta1, kind: ClusterTrustBundle, metadata: {name: "example.com:ca:1"}, spec: {signerName: example.com/ca}}
# want unused unreferenced
--- {apiVersion: certificates.k8s.io/v1beta1, kind: ClusterTrustBundle, metadata: {name: forgotten}}
--- {kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: disk.example.com}]}}
--- {kind: CSIDriver, metadata: {name: disk.example.com}}
# want unused unreferenced
--- {kind: CSIDriver, metadata: {name: old.example.com}}

# Pods that their owner has replaced
--- {kind: ReplicaSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {serviceAccountName: robot}}}}
--- {kind: Pod, metadata: {name: web-1, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}, status: {phase: Running}}
# want unused finished
--- {kind: Pod, metadata: {name: web-2, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}, status: {phase: Failed, reason: Evicted}}

# Tokens
--- {kind: ServiceAccount, metadata: {name: robot}, secrets: [{name: valid}, {name: listed}]}
--- {kind: Secret, metadata: {name: valid, annotations: {kubernetes.io/service-account.name: robot}}, type: kubernetes.io/service-account-token}
# want unused invalidated
--- {kind: Secret, metadata: {name: listed, labels: {kubernetes.io/legacy-token-invalid-since: "2025-01-10"}, annotations: {kubernetes.io/service-account.name: robot}, ownerReferences: [{kind: ServiceAccount, name: robot}]}, type: kubernetes.io/service-account-token}
--- {kind: Secret, metadata: {name: mounted, labels: {kubernetes.io/legacy-token-invalid-since: "2025-01-10"}, annotations: {kubernetes.io/service-account.name: robot}}, type: kubernetes.io/service-account-token}
--- {kind: Pod, metadata: {name: client}, spec: {containers: [{name: c, args: [--db=wanted]}], volumes: [{name: t, secret: {secretName: mounted}}]}}

# Addresses that no selector keeps current
# want unused targets-gone
--- {kind: Service, metadata: {name: dead-end}}
--- {kind: EndpointSlice, metadata: {name: dead-end-1, labels: {kubernetes.io/service-name: dead-end}}, endpoints: [{addresses: [10.0.0.1], targetRef: {kind: Pod, name: gone}}]}
--- {kind: Endpoints, metadata: {name: dead-end}, subsets: [{addresses: [{ip: 10.0.0.1, targetRef: {kind: Pod, name: gone}}]}]}
--- {kind: Service, metadata: {name: wanted}}
# want unused targets-gone
--- {kind: EndpointSlice, metadata: {name: wanted-1, labels: {kubernetes.io/service-name: wanted, endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}, ownerReferences: [{kind: Service, name: wanted, controller: true}]}, endpoints: [{addresses: [10.0.0.2], targetRef: {kind: Pod, name: gone}}]}
--- {kind: Service, metadata: {name: partly}}
--- {kind: EndpointSlice, metadata: {name: partly-1, labels: {kubernetes.io/service-name: partly}}, endpoints: [{addresses: [10.0.0.3], targetRef: {kind: Pod, name: gone}}, {addresses: [10.0.0.4], targetRef: {kind: Pod, name: web-1}}]}
--- {kind: Service, metadata: {name: outside}}
--- {kind: EndpointSlice, metadata: {name: outside-1, labels: {kubernetes.io/service-name: outside}}, endpoints: [{addresses: [10.0.0.5], targetRef: {kind: Pod, name: gone}}, {addresses: [192.0.2.1]}]}
--- {kind: Service, metadata: {name: remote}}
--- {kind: EndpointSlice, metadata: {name: remote-1, labels: {kubernetes.io/service-name: remote, multicluster.kubernetes.io/source-cluster: east}}, endpoints: [{addresses: [10.1.0.1], targetRef: {kind: Pod, name: far}}]}

# Stored versions
# want broken-reference stored-version info
--- {kind: CustomResourceDefinition, metadata: {name: racks.example.com}, spec: {group: example.com, names: {kind: Rack, plural: racks}, versions: [{name: v1alpha1}, {name: v1, served: true}]}, status: {storedVersions: [v1alpha1, v1], conditions: [{type: Established, status: "True"}]}}
--- {kind: CustomResourceDefinition, metadata: {name: blades.example.com}, spec: {group: example.com, names: {kind: Blade, plural: blades}, versions: [{name: v1alpha1, served: true}, {name: v1, served: true}]}, status: {storedVersions: [v1alpha1, v1], conditions: [{type: Established, status: "True"}]}}
--- {apiVersion: example.com/v1, kind: Rack, metadata: {name: r}}
