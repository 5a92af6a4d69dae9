package shapes

import (
	"fmt"
	"strings"
)

const everything = `,"rules":[{"apiGroups":["*"],"resources":["*"],"verbs":["get","list"]}]`

var operatorShapes = []Shape{
	{Name: "roles", Size: 20_000, write: func(d dump, n int) int {
		for i := range n {
			d.object(rbac, "ClusterRole", at(i, "r#"), "", "")
		}
		return n
	}},
	{Name: "big-binding", Size: 40_000, write: func(d dump, n int) int {
		d.object(rbac, "ClusterRole", "reader", "", everything)
		d.binding("all", "reader", list(n, `{"kind":"ServiceAccount","name":"app","namespace":"n#"}`))
		for i := range n / 2 {
			d.object("v1", "ServiceAccount", at(2*i, "n#/app"), "", "")
		}
		return 0
	}},
	// All the subjects of an operator's binding are gone.
	{Name: "dead-binding", Size: 20_000, write: func(d dump, n int) int {
		d.definition("example.com", "Thing")
		d.operatorRole("manager", "example.com")
		d.binding("all", "manager", list(n, `{"kind":"ServiceAccount","name":"app","namespace":"n#"}`))
		return 3
	}},
	// A removed operator had a binding in every namespace.
	{Name: "many-bindings", Size: 5000, write: func(d dump, n int) int {
		d.definition("example.com", "Thing")
		d.operatorRole("manager", "example.com")
		for i := range n {
			d.binding(at(i, "n#/manager"), "manager", subject("ops/manager"))
			d.object("example.com/v1", "Thing", at(i, "n#/t"), "", "")
		}
		return 2*n + 2
	}},
	{Name: "definitions", Size: 1000, write: func(d dump, n int) int {
		for i := range n {
			d.definition(at(i, "g#.example.com"), "Thing")
			d.object(at(i, "g#.example.com/v1"), "Thing", at(i, "big/t#"), "", `,"spec":{"colour":"red"}`)
			d.object("v1", "ConfigMap", at(i, "big/spare-#"), "", "")
		}
		return n
	}},
	// Each operator has its own API group, and there are as many programs that may read everything.
	{Name: "operators", Size: 2000, write: func(d dump, n int) int {
		d.object(rbac, "ClusterRole", "reader", "", everything)
		for i := range n {
			d.operator(i)
			d.program(at(i, "ops#/manager"))
			d.program(at(i, "n#/viewer"))
			d.binding(at(i, "viewer#"), "reader", subject(at(i, "n#/viewer")))
		}
		return 0
	}},
	{Name: "removed-operators", Size: 1000, write: func(d dump, n int) int {
		for i := range n {
			d.operator(i)
			d.object("v1", "ServiceAccount", at(i, "ops#/manager"), "", "")
			d.object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", at(i, "hook#"), "", at(i,
				`,"webhooks":[{"name":"a.g#.example","clientConfig":{"service":{"namespace":"ops#","name":"hooks"}},`+
					`"rules":[{"apiGroups":["g#.example"],"apiVersions":["*"],"resources":["*"],"operations":["*"]}]}]`))
		}
		return 6 * n
	}},
	// One API group has all the kinds, as a cloud provider's does, and its operator is gone.
	{Name: "big-group", Size: 2000, write: func(d dump, n int) int {
		d.operatorRole("manager", "example.com")
		d.binding("manager", "manager", subject("ops/manager"))
		for i := range n {
			d.definition("example.com", at(i, "Kind#x"))
			d.object("example.com/v1", at(i, "Kind#x"), "big/t", "", "")
		}
		return 2*n + 2
	}},
	// Helm has left all the kinds of one API group.
	{Name: "big-uninstalled-group", Size: 2000, write: func(d dump, n int) int {
		d.namespace("ops")
		for i := range n {
			d.definitionWith("example.com", at(i, "Kind#x"), `,"labels":{"app.kubernetes.io/managed-by":"Helm"},`+
				`"annotations":{"meta.helm.sh/release-name":"provider","meta.helm.sh/release-namespace":"ops"}`)
			d.object("example.com/v1", at(i, "Kind#x"), "big/t", "", "")
		}
		return 2 * n
	}},
	// The operator of such a group has moved, and an agent that only watches has taken over.
	{Name: "big-watched-group", Size: 2000, write: func(d dump, n int) int {
		d.operatorRole("manager", "example.com")
		d.binding("manager", "manager", subject("ops/manager"))
		d.object(rbac, "ClusterRole", "watcher", "", `,"rules":[{"apiGroups":["example.com"],"resources":["*"],"verbs":["list","watch"]}]`)
		d.binding("watcher", "watcher", subject("agents/watcher"))
		d.program("agents/watcher")
		for i := range n {
			d.definition("example.com", at(i, "Kind#x"))
			d.object("example.com/v1", at(i, "Kind#x"), "big/t", "", "")
		}
		return 2
	}},
	// Nothing at all has rights to the group.
	{Name: "big-unknown-group", Size: 2000, write: func(d dump, n int) int {
		for i := range n {
			d.definition("example.com", at(i, "Kind#x"))
			d.object("example.com/v1", at(i, "Kind#x"), "big/t", "", "")
		}
		return 0
	}},
}

// operator writes what an operator has apart from its ServiceAccount and its workload.
func (d dump) operator(i int) {
	group := at(i, "g#.example")
	d.definition(group, "Thing")
	d.object(group+"/v1", "Thing", at(i, "n#/t"), "", `,"spec":{"secretRef":{"name":"key"}}`)
	d.operatorRole(at(i, "manager#"), group)
	d.binding(at(i, "manager#"), at(i, "manager#"), subject(at(i, "ops#/manager")))
}

func (d dump) operatorRole(name, group string) {
	d.object(rbac, "ClusterRole", name, "",
		fmt.Sprintf(`,"rules":[{"apiGroups":[%q],"resources":["*","things/status"],"verbs":["*"]}]`, group))
}

// program writes a Deployment and the ServiceAccount that it runs as.
func (d dump) program(path string) {
	_, name, _ := strings.Cut(path, "/")
	d.object("v1", "ServiceAccount", path, "", "")
	d.deployment(path, "", fmt.Sprintf(`{"app":%q}`, name), fmt.Sprintf(`"serviceAccountName":%q`, name))
}

// binding grants a ClusterRole: everywhere, or in the namespace if the path has one.
func (d dump) binding(path, role, subjects string) {
	kind := "ClusterRoleBinding"
	if strings.Contains(path, "/") {
		kind = "RoleBinding"
	}
	d.object(rbac, kind, path, "", fmt.Sprintf(`,"roleRef":{"kind":"ClusterRole","name":%q},"subjects":%s`, role, subjects))
}

func subject(path string) string {
	namespace, name, _ := strings.Cut(path, "/")
	return fmt.Sprintf(`[{"kind":"ServiceAccount","namespace":%q,"name":%q}]`, namespace, name)
}
