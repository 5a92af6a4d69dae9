package decode

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
)

func FuzzFluxEntry(f *testing.F) {
	f.Add("shop", "settings", "", "ConfigMap")
	f.Add("", "system:a_b", "rbac.authorization.k8s.io", "ClusterRole")
	f.Add("", "a__b:c", "rbac.authorization.k8s.io", "ClusterRole")
	f.Fuzz(func(t *testing.T, namespace, name, group, kind string) {
		fluxEntry(name)                                  // Any text is safe.
		if strings.Contains(namespace+group+kind, "_") { // No such name exists.
			return
		}
		id := strings.Join([]string{namespace, strings.ReplaceAll(name, ":", "__"), group, kind}, "_")
		key, parsed := fluxEntry(id)
		o := &graph.Object{Resource: &graph.Resource{GroupKind: schema.GroupKind{Kind: kind}}, Namespace: namespace, Name: name}
		if inventory := (graph.Inventory{Objects: map[graph.Key]graph.Entry{key: graph.InSource}}); !parsed || !inventory.Entry(o).Wanted() {
			t.Errorf("%q gives %+v, %t", id, key, parsed)
		}
	})
}

func TestApplierIsReadFromTheWire(t *testing.T) {
	var decoder Decoder // One for all, so that shared traits would show.
	for managers, want := range map[string]graph.Applier{
		"":                                graph.Unrecorded,
		"operator kubectl-label":          graph.AppliedByOther,
		"kubectl-client-side-apply other": graph.AppliedByKubectl,
		"helm argocd-controller kubectl":  graph.AppliedByArgo,
	} {
		object := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: "argocd-controller"}}
		for manager := range strings.FieldsSeq(managers) {
			object.ManagedFields = append(object.ManagedFields, metav1.ManagedFieldsEntry{Manager: manager, Operation: "Update"})
		}
		if o, err := decoder.Metadata(&graph.Resource{GroupKind: graph.Secret}, marshal(t, object)); err != nil || o.Applier != want {
			t.Errorf("%q gives %+v, %v", managers, o, err)
		}
	}
}
