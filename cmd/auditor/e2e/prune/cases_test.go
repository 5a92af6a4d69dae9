package prune

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"auditor/internal/testenv/cases"
	"auditor/report"
)

// inventory lists every object of a namespace ("" for the cluster) but events, by means that share nothing with the auditor.
func (s *site) inventory(namespace string) map[string]*object {
	s.Helper()
	config := s.plane.Config()
	lists, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerPreferredResources()
	if err != nil {
		s.Fatal(err)
	}
	objects := map[string]*object{}
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, r := range list.APIResources {
			if !slices.Contains(r.Verbs, "delete") || r.Kind == "Event" || namespace != "" && !r.Namespaced {
				continue
			}
			listed, err := s.plane.Dynamic.Resource(version.WithResource(r.Name)).Namespace(namespace).List(s.Context(), metav1.ListOptions{})
			if err != nil {
				s.Fatal(err)
			}
			for i := range listed.Items {
				objects[string(listed.Items[i].GetUID())] = &listed.Items[i]
			}
		}
	}
	return objects
}

// content is an object without what the server assigns, and without its owners.
func content(o *object) *object {
	o = o.DeepCopy()
	for _, field := range strings.Fields("uid resourceVersion creationTimestamp generation managedFields ownerReferences") {
		unstructured.RemoveNestedField(o.Object, "metadata", field)
	}
	return o
}

func (s *site) wantSameContent(originals ...*object) {
	s.Helper()
	for _, original := range originals {
		restored := s.current(original)
		if restored == nil {
			s.Errorf("%s is not there", label(original))
		} else if diff := cmp.Diff(content(original), content(restored)); diff != "" || len(restored.GetOwnerReferences()) > 0 {
			s.Errorf("%s came back with the owners %v, and differs by:\n%s", label(original), restored.GetOwnerReferences(), diff)
		}
	}
}

// Only the shared clusters from which the default rules take something are pruned. The other cases are graded on their plans.
func TestCorePruneAndRestoreTheCases(t *testing.T) {
	prunes := func(c cases.Case) bool {
		return slices.ContainsFunc(c.Wants, func(w cases.Want) bool { return w.Verdict == cases.Prune })
	}
	apart := func(c cases.Case) bool { return c.Cluster != "shared" || c.RunsApart() }
	for _, group := range cases.Groups(slices.DeleteFunc(cases.All(), apart)) {
		if group.Name == "shared" || slices.ContainsFunc(group.Cases, prunes) {
			t.Run(group.Name, func(t *testing.T) { pruneAndRestore(t, group) })
		}
	}
}

func pruneAndRestore(t *testing.T, group cases.Group) {
	t.Helper()
	s := ownSite(t, group.Start(t))
	before := s.inventory("")
	r := s.auditor("run", "--prune", "--stuck-after", "0", "-o", "json").Exits(t, 0).Report(t)
	if grade := cases.Grade(group.Cases, r, cases.Options{}); slices.ContainsFunc(grade.Faults, func(f cases.Fault) bool {
		return f.Class == cases.WrongDeletion || f.Class == cases.NotPruned
	}) {
		t.Error(grade)
	}

	var marked []*object
	for _, o := range before {
		if cases.MarkedPrune(group.Cases, report.Object{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}) {
			s.want(r, o, report.Deleted, "by the default rules")
			marked = append(marked, o)
		}
	}
	s.awaitCollector()
	after := s.inventory("")
	for uid, o := range before {
		if now := after[uid]; !slices.Contains(marked, o) && (now == nil || !now.GetDeletionTimestamp().Equal(o.GetDeletionTimestamp())) {
			t.Errorf("%s in %q was deleted", label(o), o.GetNamespace())
		}
	}
	if t.Logf("pruned %d of %d objects", len(marked), len(before)); len(marked) == 0 || len(s.backups()) != len(marked) {
		t.Fatalf("%d objects are marked, and the backups are %v", len(marked), s.backups())
	}

	s.auditor("restore", r.Run.ID).Exits(t, 0)
	s.auditor("run", "--prune").Exits(t, 0)
	s.awaitCollector()
	s.wantSameContent(marked...)
}
