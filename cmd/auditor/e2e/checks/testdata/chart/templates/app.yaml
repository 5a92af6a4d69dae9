apiVersion: v1
kind: ConfigMap
metadata: {name: "settings-{{ .Values.edition }}"}
---
apiVersion: v1
kind: Secret
metadata: {name: read-from-outside}
stringData: {password: {{ quote .Values.password }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "{{ .Release.Namespace }}-reader"}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: registry.invalid/app:1, envFrom: [{configMapRef: {name: "settings-{{ .Values.edition }}"}}]}
{{- if .Values.broken }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: stranded}
---
apiVersion: v1
kind: Service
metadata: {name: refused}
spec: {ports: [{port: 100000}]}
{{- end }}
