--- {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: logs}}
--- {kind: Secret, metadata: {name: logs-es-elastic-user, labels: {eck.k8s.elastic.co/owner-name: logs, eck.k8s.elastic.co/owner-namespace: default, eck.k8s.elastic.co/owner-kind: Elasticsearch}}}
# want abandoned label-owner-gone
--- {kind: Secret, metadata: {name: past-es-elastic-user, labels: {eck.k8s.elastic.co/owner-name: past, eck.k8s.elastic.co/owner-namespace: default, eck.k8s.elastic.co/owner-kind: Elasticsearch}}}
--- {apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana, metadata: {name: sound, namespace: team}, spec: {elasticsearchRef: {name: logs, namespace: default}}}
# want broken-reference missing warning
--- {apiVersion: kibana.k8s.elastic.co/v1, kind: Kibana, metadata: {name: alone}, spec: {elasticsearchRef: {name: past}}}
# want broken-reference missing warning
--- {apiVersion: agent.k8s.elastic.co/v1alpha1, kind: Agent, metadata: {name: shipper}, spec: {elasticsearchRefs: [{name: logs}, {name: past}]}}
--- {kind: Secret, metadata: {name: licence, labels: {license.k8s.elastic.co/scope: operator}}}
--- {kind: ConfigMap, metadata: {name: elastic-operator-uuid}}
