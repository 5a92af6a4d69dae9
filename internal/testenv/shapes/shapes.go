// Package shapes writes dumps of clusters that are expensive to audit, because many objects relate to many others.
package shapes

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Shape is a kind of cluster that can be written at any size.
type Shape struct {
	Name string
	// Size is the largest that is measured.
	Size int
	// Config, if set, returns the config file for a size.
	Config func(n int) string
	// Args, if set, takes the place of "run".
	Args []string
	// write returns how many findings the dump has.
	write func(d dump, n int) int
}

// AsOf is the time of every dump, a year after its objects were created.
const AsOf = "2025-01-01T00:00:00Z"

// All returns every shape.
func All() []Shape {
	return slices.Concat(ownerShapes, selectorShapes, mentionShapes, operatorShapes, deployerShapes, deletionShapes)
}

// Write writes the dump of size n as JSON, and returns how many findings it has. It leaves write errors to w, such as a [bufio.Writer].
func (s Shape) Write(w io.Writer, n int) (findings int) { return s.write(dump{w}, n) }

type dump struct{ io.Writer }

const (
	rbac     = "rbac.authorization.k8s.io/v1"
	deleting = `,"deletionTimestamp":"2024-06-01T00:00:00Z"`
)

// object writes one. Its path is "name" or "namespace/name". metadata and rest are JSON members that each follow a comma.
func (d dump) object(apiVersion, kind, path, metadata, rest string) {
	namespace, name, namespaced := strings.Cut(path, "/")
	if !namespaced {
		namespace, name = "", path
	}
	_, _ = fmt.Fprintf(d, `{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"namespace":%q,"uid":"%[2]s/%[5]s",`+
		`"creationTimestamp":"2024-01-01T00:00:00Z"%s}%s}`+"\n", apiVersion, kind, name, namespace, path, metadata, rest)
}

func (d dump) namespace(name string) { d.object("v1", "Namespace", name, "", "") }

// deployment writes one whose Pods have the labels, and the members of podSpec.
func (d dump) deployment(path, metadata, labels, podSpec string) {
	d.object("apps/v1", "Deployment", path, metadata, fmt.Sprintf(
		`,"spec":{"selector":{"matchLabels":%s},"template":{"metadata":{"labels":%[1]s},"spec":{%s}}}`, labels, podSpec))
}

// application writes a namespace with the Deployment "web".
func (d dump) application(namespace, metadata string) {
	d.namespace(namespace)
	d.deployment(namespace+"/web", metadata, `{"app":"web"}`, "")
}

func (d dump) definition(group, kind string) { d.definitionWith(group, kind, "") }

func (d dump) definitionWith(group, kind, metadata string) {
	plural := strings.ToLower(kind) + "s"
	d.object("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural+"."+group, metadata, fmt.Sprintf(
		`,"spec":{"group":%q,"scope":"Namespaced","names":{"kind":%q,"plural":%q},"versions":[{"name":"v1","served":true}]},`+
			`"status":{"conditions":[{"type":"Established","status":"True"}]}`, group, kind, plural))
}

// list joins n JSON values, in each of which "#" stands for its index.
func list(n int, pattern string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = at(i, pattern)
	}
	return "[" + strings.Join(items, ",") + "]"
}

// at puts an index in place of each "#".
func at(i int, pattern string) string { return strings.ReplaceAll(pattern, "#", fmt.Sprint(i)) }
