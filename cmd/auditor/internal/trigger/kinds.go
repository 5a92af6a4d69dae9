package trigger

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// kind is something whose deletion is a teardown. The chart grants "watch" on the same resources.
type kind struct {
	name     string
	resource schema.GroupResource
	// version is empty for a custom resource, whose versions come and go.
	version string
	// helm marks Helm's release records, of which one release has many.
	helm bool
}

var crds = schema.GroupResource{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions"}

var kinds = []kind{
	{name: "Namespace", resource: schema.GroupResource{Resource: "namespaces"}, version: "v1"},
	{name: "CustomResourceDefinition", resource: crds, version: "v1"},
	{name: "Helm release", resource: schema.GroupResource{Resource: "secrets"}, version: "v1", helm: true},
	{name: "Helm release", resource: schema.GroupResource{Resource: "configmaps"}, version: "v1", helm: true},
	{name: "Application", resource: schema.GroupResource{Group: "argoproj.io", Resource: "applications"}},
	{name: "Kustomization", resource: schema.GroupResource{Group: "kustomize.toolkit.fluxcd.io", Resource: "kustomizations"}},
}

func (k kind) selector() string {
	if k.helm {
		return "owner=helm,name"
	}
	return ""
}

func (k kind) describe(o metav1.Object) string {
	name := o.GetName()
	if k.helm {
		name = o.GetLabels()["name"]
	}
	if o.GetNamespace() != "" {
		name = o.GetNamespace() + "/" + name
	}
	return k.name + " " + name
}
