# Its owner is gone, or unknown without --complete. It is a month older than the namespace's file.
apiVersion: v1
kind: ConfigMap
metadata:
  name: child
  namespace: shop
  uid: child-uid
  creationTimestamp: "2020-01-01T00:00:00Z"
  labels: {team: shop}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web-uid, controller: true}]
