apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: old-leader-election, namespace: shop, uid: lease-uid, creationTimestamp: "2019-01-01T00:00:00Z"}
spec: {holderIdentity: "", leaseDurationSeconds: 1, acquireTime: "2019-01-01T00:00:00.000000Z", renewTime: "2019-01-01T00:00:00.000000Z"}
