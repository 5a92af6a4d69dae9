# Fields: external-secrets/external-secrets, deploy/crds/bundle.yaml.
references:
- from: [ExternalSecret.external-secrets.io, ClusterExternalSecret.external-secrets.io, PushSecret.external-secrets.io]
  path: [.spec.secretStoreRefs, .spec..storeRef]
  to: SecretStore.external-secrets.io
  required: true
  severity: error
  effect: it cannot sync
# What comes from a generator needs no store.
- from: [ExternalSecret.external-secrets.io, ClusterExternalSecret.external-secrets.io]
  path: .spec..secretStoreRef
  to: SecretStore.external-secrets.io
  required: true
  optionalIf: [.spec..generatorRef]
  severity: error
  effect: it cannot sync
- from: [ExternalSecret.external-secrets.io, PushSecret.external-secrets.io]
  path: .spec..generatorRef
  to: Password.generators.external-secrets.io
  required: true
  severity: error
  effect: it cannot sync
- from: [ExternalSecret.external-secrets.io, PushSecret.external-secrets.io]
  path: .spec..templateFrom.configMap
  to: ConfigMap
  required: true
  effect: it cannot sync
- from: [ExternalSecret.external-secrets.io, PushSecret.external-secrets.io]
  path: [.spec..templateFrom.secret, .spec.selector.secret]
  to: Secret
  required: true
  optionalIf: [.spec.deletionPolicy=Delete]
  effect: it cannot sync
- {from: ExternalSecret.external-secrets.io, path: .spec.target.name, to: Secret, provides: true}
- {from: ExternalSecret.external-secrets.io, path: .metadata.name, unless: [.spec.target.name], to: Secret, provides: true}
- {from: PushSecret.external-secrets.io, path: .spec.selector.secret.selector, selects: true, to: Secret}
- {from: PushSecret.external-secrets.io, path: .spec.secretStoreRefs.labelSelector, selects: true, to: SecretStore.external-secrets.io}
# Every provider names its credentials with a name and a key. Only a caProvider has a type too.
- from: &stores [SecretStore.external-secrets.io, ClusterSecretStore.external-secrets.io]
  path: .spec.provider..name
  when: [key]
  unless: [type]
  to: Secret
  required: true
  severity: error
  effect: it cannot sign in to its provider
- {from: *stores, path: .spec.provider..caProvider, kindFrom: type, required: true, effect: it cannot verify its provider}
- from: *stores
  path: .spec.provider..serviceAccountRef
  to: ServiceAccount
  required: true
  severity: error
  effect: it cannot sign in to its provider
unused:
- kinds: SecretStore.external-secrets.io
