--- {kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}}}}}
--- {kind: Service, metadata: {name: web, labels: {app: web}}, spec: {selector: {app: web}}}

--- {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: beside}, spec: {selector: {matchLabels: {app: web}}, endpoints: [{tlsConfig: {ca: {secret: {name: made-by-hook}}}}]}}
--- {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: named, namespace: watch}, spec: {selector: {matchLabels: {app: web}}, namespaceSelector: {matchNames: [other, default]}}}
--- {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: any, namespace: watch}, spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}, namespaceSelector: {any: true}}}
# want unused selects-nothing
--- {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: elsewhere, namespace: watch}, spec: {selector: {matchLabels: {app: web}}}}
# want broken-reference missing warning
--- {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: locked-out}, spec: {selector: {}, endpoints: [{basicAuth: {password: {name: absent, key: p}}}]}}
--- {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: pods, namespace: watch}, spec: {selector: {matchLabels: {app: web}}, namespaceSelector: {any: true}}}
# want unused selects-nothing
--- {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: retired}, spec: {selector: {matchLabels: {app: retired}}}}
--- {kind: Secret, metadata: {name: alertmanager-main}}
--- {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {name: main}, spec: {}}
--- {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: sound}, spec: {additionalScrapeConfigs: {name: absent, key: k, optional: true}}}
# want broken-reference missing error
--- {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: stalled}, spec: {secrets: [absent]}}
--- {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: between-runs}, spec: {selector: {matchLabels: {spark-role: driver}}}}
