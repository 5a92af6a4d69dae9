apiVersion: v1
kind: ServiceAccount
metadata: {name: setup, annotations: {helm.sh/hook: pre-install}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: migration, annotations: {helm.sh/hook: "pre-upgrade,post-rollback"}}
