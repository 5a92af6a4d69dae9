--- {apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: community, namespace: olm}}
--- {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: etcd.v2}}
--- {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: sound}, spec: {source: community, sourceNamespace: olm}, status: {installedCSV: etcd.v2}}
# want broken-reference missing warning
--- {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: sourceless}, spec: {source: community, sourceNamespace: default}}
# want broken-reference missing warning
--- {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: uninstalled}, spec: {source: community, sourceNamespace: olm}, status: {installedCSV: etcd.v1}}
