--- {kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}}}}}
--- {kind: Service, metadata: {name: web, labels: {app: web}}, spec: {selector: {app: web}}}

--- {kind: Secret, metadata: {name: shop, namespace: edge}}
--- {kind: Secret, metadata: {name: shop-cacert, namespace: edge}}
# want unused unreferenced
--- {kind: Secret, metadata: {name: retired, namespace: edge}}
--- {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: door}, spec: {servers: [{tls: {mode: MUTUAL, credentialName: shop}}, {tls: {credentialName: "builtin://own"}}, {tls: {mode: PASSTHROUGH, credentialName: none}}]}}
# want broken-reference missing error
--- {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: bare}, spec: {servers: [{tls: {mode: SIMPLE, credentialName: absent}}]}}
--- {apiVersion: networking.istio.io/v1, kind: ServiceEntry, metadata: {name: far}, spec: {hosts: [far.other.svc.cluster.local]}}
--- {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: sound, namespace: team}, spec: {gateways: [mesh, default/door], http: [{route: [{destination: {host: web.default.svc.cluster.local}}, {destination: {host: example.com}}, {destination: {host: far.other.svc.cluster.local}}]}]}}
# want broken-reference missing warning
--- {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: detached, namespace: team}, spec: {gateways: [door]}}
# want broken-reference missing warning
--- {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: hollow}, spec: {gateways: [./door], tcp: [{route: [{destination: {host: absent}}]}]}}
--- {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: all}, spec: {host: "*.local"}}
--- {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web}, spec: {host: web}}
# want broken-reference missing warning
--- {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: stray}, spec: {host: absent}}
--- {kind: Ingress, metadata: {name: through-istio}, spec: {ingressClassName: istio, tls: [{secretName: shop}], defaultBackend: {service: {name: web}}}}
--- {kind: Secret, metadata: {name: annotated, namespace: edge}}
--- {kind: Ingress, metadata: {name: by-annotation, annotations: {kubernetes.io/ingress.class: istio}}, spec: {tls: [{secretName: annotated}], defaultBackend: {service: {name: web}}}}
--- {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: shifted}, spec: {http: [{route: [{destination: {host: web}, weight: 100}, {destination: {host: absent}, weight: 0}]}, {delegate: {name: sound, namespace: team}}]}}
# want broken-reference missing warning
--- {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: mirroring}, spec: {http: [{mirror: {host: absent}}]}}
# want broken-reference missing warning
--- {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: delegating}, spec: {http: [{delegate: {name: absent}}]}}
--- {apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: guarding}, spec: {targetRefs: [{kind: Service, name: web}]}}
# want broken-reference missing warning
--- {apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: idle}, spec: {targetRefs: [{kind: Service, name: absent}]}}
--- {apiVersion: networking.istio.io/v1, kind: WorkloadEntry, metadata: {name: machine}, spec: {address: 10.0.0.5, labels: {app: legacy}}}
--- {kind: Service, metadata: {name: to-machine}, spec: {selector: {app: legacy}}}
