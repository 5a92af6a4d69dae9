# One value in format 1, in two chunks. Every later release must read it: never change this file.
apiVersion: v1
kind: ConfigMap
metadata:
  name: auditor-b238ac0163f674de350a86c73b677af5
  labels:
    app.kubernetes.io/managed-by: auditor
    auditor/own: "true"
    auditor/role: head
    auditor/store: default
  annotations:
    auditor/chunks: "2"
    auditor/format: "1"
    auditor/key: prod/latest.json
    auditor/write: sample
binaryData:
  value.gz: H4sIAAAAAAACA6tWyk4tKFGyUlA=
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: auditor-b238ac0163f674de350a86c73b677af5-sample-1
  labels:
    app.kubernetes.io/managed-by: auditor
    auditor/own: "true"
    auditor/role: part
    auditor/store: default
  annotations:
    auditor/chunks: "2"
    auditor/format: "1"
    auditor/key: prod/latest.json
    auditor/write: sample
binaryData:
  value.gz: Ks7MS05VSMsvyk0sUTBUqgUAo2cUcRoAAAA=
