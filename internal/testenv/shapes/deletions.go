package shapes

const held = deleting + `,"finalizers":["example.com/hold"]`

var deletionShapes = []Shape{
	// Each Terminating namespace is held by a finalizer, beside as many live ones.
	{Name: "stuck-namespaces", Size: 5000, write: func(d dump, n int) int {
		d.definition("example.com", "Thing")
		for i := range n {
			d.application(at(i, "live#"), "")
			d.terminating(at(i, "n#"))
			d.object("example.com/v1", "Thing", at(i, "n#/t"), held, "")
		}
		return 2 * n
	}},
	{Name: "big-stuck-namespace", Size: 10_000, write: func(d dump, n int) int {
		d.definition("example.com", "Thing")
		d.terminating("big")
		for i := range n {
			d.object("example.com/v1", "Thing", at(i, "big/t#"), held, at(i, `,"spec":{"secretRef":{"name":"key#"}}`))
		}
		return n + 1
	}},
	// Each namespace has its own copy of an operator, and a resource that waits for it.
	{Name: "stuck-beside-operators", Size: 5000, write: func(d dump, n int) int {
		d.definition("example.com", "Thing")
		d.operatorRole("manager", "example.com")
		for i := range n {
			d.program(at(i, "n#/manager"))
			d.binding(at(i, "n#/manager"), "manager", subject(at(i, "n#/manager")))
			d.object("example.com/v1", "Thing", at(i, "n#/t"), held, "")
		}
		return n
	}},
	// One operator has a role of its own in each such namespace.
	{Name: "stuck-under-one-operator", Size: 5000, write: func(d dump, n int) int {
		d.definition("example.com", "Thing")
		d.program("ops/manager")
		for i := range n {
			d.object(rbac, "Role", at(i, "n#/manager"), "", `,"rules":[{"apiGroups":["example.com"],"resources":["things"],"verbs":["*"]}]`)
			d.object(rbac, "RoleBinding", at(i, "n#/manager"), "", `,"roleRef":{"kind":"Role","name":"manager"},"subjects":`+subject("ops/manager"))
			d.object("example.com/v1", "Thing", at(i, "n#/t"), held, "")
		}
		return n
	}},
	{Name: "stuck-pods", Size: 5000, write: func(d dump, n int) int {
		for i := range n {
			d.object("v1", "Pod", at(i, "big/p#"), deleting,
				at(i, `,"spec":{"nodeName":"gone#","volumes":[{"name":"v","persistentVolumeClaim":{"claimName":"c#"}}]}`))
			d.object("v1", "PersistentVolumeClaim", at(i, "big/c#"), deleting+`,"finalizers":["kubernetes.io/pvc-protection"]`, "")
		}
		return 2 * n
	}},
	// The claims name a class that is gone, and the volumes are of another.
	{Name: "volumes", Size: 5000, write: func(d dump, n int) int {
		for i := range n {
			d.object("v1", "PersistentVolumeClaim", at(i, "n#/c"), "", `,"spec":{"storageClassName":"gone"},"status":{"phase":"Pending"}`)
			d.object("v1", "PersistentVolume", at(i, "v#"), "", at(i, `,"spec":{"storageClassName":"old","capacity":{"storage":"1Gi"},`+
				`"persistentVolumeReclaimPolicy":"Retain","csi":{"driver":"disk","volumeHandle":"h#"}},"status":{"phase":"Released"}`))
		}
		return 2 * n
	}},
	{Name: "expired-locks", Size: 5000, write: func(d dump, n int) int {
		for i := range n {
			d.deployment(at(i, "big/d#"), "", at(i, `{"app":"d#"}`), "")
			d.object("coordination.k8s.io/v1", "Lease", at(i, "big/leader#"), "",
				at(i, `,"spec":{"holderIdentity":"gone#-5d9f7c6b8-x2x4z_1","leaseDurationSeconds":15,"renewTime":"2024-02-01T00:00:00.000000Z"}`))
		}
		return n
	}},
	{Name: "forecast", Size: 5000, Args: []string{"explain", "namespace/big"}, write: func(d dump, n int) int {
		d.namespace("big")
		return workloads(`{"app":"app-#"}`, 0)(d, n)
	}},
}

func (d dump) terminating(namespace string) {
	d.object("v1", "Namespace", namespace, deleting, `,"spec":{"finalizers":["kubernetes"]},"status":{"phase":"Terminating"}`)
}
