--- {kind: Secret, metadata: {name: login, namespace: eso}}
--- {kind: ConfigMap, metadata: {name: ca, namespace: eso}}
--- {apiVersion: external-secrets.io/v1, kind: ClusterSecretStore, metadata: {name: vault}, spec: {provider: {vault: {caProvider: {type: ConfigMap, name: ca, key: c, namespace: eso}, auth: {tokenSecretRef: {name: login, key: t, namespace: eso}}}}}}
--- {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: first}, spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}, data: [{secretKey: k, remoteRef: {key: a}}]}}
--- {apiVersion: external-secrets.io/v1, kind: SecretStore, metadata: {name: chained}, spec: {provider: {aws: {auth: {secretRef: {accessKeyIDSecretRef: {name: first, key: k}}}}}}}
--- {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: second}, spec: {secretStoreRef: {name: chained}, target: {name: made}}}
# want broken-reference missing error
--- {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: storeless}, spec: {secretStoreRef: {name: vault}}}
# want broken-reference missing error
--- {apiVersion: external-secrets.io/v1, kind: SecretStore, metadata: {name: locked-out}, spec: {provider: {vault: {auth: {tokenSecretRef: {name: login, key: t}}}}}}
# want unused unreferenced
--- {apiVersion: external-secrets.io/v1, kind: SecretStore, metadata: {name: spare}, spec: {provider: {fake: {}}}}
--- {apiVersion: generators.external-secrets.io/v1alpha1, kind: Password, metadata: {name: random}}
--- {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: only-generated}, spec: {secretStoreRef: {name: placeholder}, dataFrom: [{sourceRef: {generatorRef: {kind: Password, name: random}}}]}}
