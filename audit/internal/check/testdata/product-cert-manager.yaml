--- {kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}}}}}
--- {kind: Service, metadata: {name: web, labels: {app: web}}, spec: {selector: {app: web}}}

--- {kind: Secret, metadata: {name: dns-token, namespace: cert-manager}}
--- {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: public}, spec: {acme: {privateKeySecretRef: {name: not-yet}, solvers: [{dns01: {cloudflare: {apiTokenSecretRef: {name: dns-token, key: t}}}}]}}}
# want broken-reference missing error
--- {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: keyless}, spec: {ca: {secretName: absent}}}
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: root}, spec: {secretName: root-key, issuerRef: {kind: ClusterIssuer, name: public}}}
--- {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: inner}, spec: {ca: {secretName: root-key}}}
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: leaf}, spec: {secretName: leaf-key, issuerRef: {name: inner, group: ""}}}
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: external}, spec: {secretName: external-key, issuerRef: {group: awspca.cert-manager.io, kind: AWSPCAIssuer, name: pca}}}
# want broken-reference missing error
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: wrong-kind}, spec: {secretName: wrong-key, issuerRef: {name: public}}}
# Its key is spared while it exists.
--- {kind: Secret, metadata: {name: old-ca}}
# want unused unreferenced
--- {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: spare}, spec: {ca: {secretName: old-ca}}}
--- {kind: Ingress, metadata: {name: issued, annotations: {cert-manager.io/cluster-issuer: public}}, spec: {tls: [{secretName: soon}], defaultBackend: {service: {name: web}}}}
# want broken-reference missing warning
--- {kind: Ingress, metadata: {name: never, annotations: {cert-manager.io/issuer: absent}}, spec: {tls: [{secretName: soon}], defaultBackend: {service: {name: web}}}}
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: one-store}, spec: {issuerRef: {kind: ClusterIssuer, name: public}, keystores: {jks: {create: false, passwordSecretRef: {name: absent}}, pkcs12: {create: true, password: x}}}}
# want broken-reference missing warning
--- {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: locked-store}, spec: {issuerRef: {kind: ClusterIssuer, name: public}, keystores: {jks: {create: true, passwordSecretRef: {name: absent}}}}}
--- {kind: Secret, metadata: {name: wildcard, namespace: certs}}
--- {kind: Ingress, metadata: {name: delegated, annotations: {projectcontour.io/tls-cert-namespace: certs}}, spec: {tls: [{secretName: wildcard}], defaultBackend: {service: {name: web}}}}
