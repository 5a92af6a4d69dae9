package shapes

import (
	"fmt"
	"strings"
)

func ownedBy(name string) string {
	return fmt.Sprintf(`,"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":%q,"uid":"ConfigMap/big/%[1]s",`+
		`"controller":true,"blockOwnerDeletion":true}]`, name)
}

var ownerShapes = []Shape{
	{Name: "findings", Size: 100_000, write: deadOwners},
	{Name: "findings-pruned", Size: 20_000, write: deadOwners, Args: []string{"run", "--prune", "--prune-after=0", "--prune-max=1000000"}},
	{Name: "children", Size: 50_000, write: func(d dump, n int) int {
		d.object("v1", "ConfigMap", "big/parent", ownedBy("gone"), "")
		for i := range n {
			d.object("v1", "ConfigMap", at(i, "big/c#"), ownedBy("parent"), "")
		}
		return 1
	}},
	{Name: "dangling-children", Size: 20_000, write: func(d dump, n int) int {
		for i := range n {
			d.object("v1", "ConfigMap", at(i, "big/c#"), ownedBy("gone"), "")
		}
		return n
	}},
	{Name: "cyclic-chain", Size: 10_000, write: chain("")},
	{Name: "stuck-chain", Size: 10_000, write: chain(deleting + `,"finalizers":["foregroundDeletion"]`)},
	{Name: "allow-rules", Size: 4000, Config: allowRules("namespaces: [team-#]"), write: teamLeftovers},
	{Name: "allow-infixes", Size: 4000, Config: allowRules(`namespaces: ["*m-#*"]`), write: teamLeftovers},
	{Name: "allow-suffixes", Size: 4000, Config: allowRules(`names: ["*-keep#"]`), write: teamLeftovers},
}

func teamLeftovers(d dump, n int) int {
	for i := range n {
		d.namespace(at(i, "team-#"))
		d.object("v1", "ConfigMap", at(i, "team-#/old-keep#"), "", "")
		d.object("v1", "Secret", at(i, "team-#/old"), "", "")
	}
	return 2 * n
}

func deadOwners(d dump, n int) int {
	for i := range n {
		d.object("v1", "ConfigMap", at(i, "big/c#"), ownedBy(at(i, "gone#")), "")
	}
	return n
}

// chain is a chain of owners that closes into a cycle.
func chain(metadata string) func(dump, int) int {
	return func(d dump, n int) int {
		for i := range n {
			d.object("v1", "ConfigMap", at(i, "big/c#"), ownedBy(at((i+1)%n, "c#"))+metadata, "")
		}
		return n
	}
}

func allowRules(match string) func(int) string {
	return func(n int) string {
		var config strings.Builder
		config.WriteString("allow:\n")
		for i := range n {
			config.WriteString(at(i, "- {reason: Its team needs it, kinds: [ConfigMap], "+match+"}\n"))
		}
		return config.String()
	}
}
