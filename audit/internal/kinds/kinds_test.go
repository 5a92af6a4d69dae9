package kinds

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"

	"auditor/internal/testenv/controlplane"
)

func TestAnswers(t *testing.T) {
	deployment, _ := Find("Deployment")
	pod, _ := Find("Pod")
	for _, c := range []struct {
		kind    Kind
		yes, no string
	}{
		{deployment, "Deployment DEPLOYMENTS deploy deployments.apps Deployment.v1.apps deploy.APPS",
			"deploys deployments.batch deployments.v2.apps deployments.v1 deployments. .apps apps"},
		{pod, "pod po pods. pods.v1. pods.v1", "pods.metrics.k8s.io pods.v2"},
		{Kind{Group: "kyverno.io", Kind: "Policy"}, "policies policy.kyverno policies.v2beta1.kyverno.io", "policys policies.kyv"},
		{Kind{Group: "example.com", Kind: "Gateway"}, "gateways", "gatewaies"},
	} {
		for _, spelling := range strings.Fields(c.yes + " " + c.no) {
			if got := c.kind.Answers(spelling); got != slices.Contains(strings.Fields(c.yes), spelling) {
				t.Errorf("%s answers to %q: %v", c.kind.Kind, spelling, got)
			}
		}
	}
}

func TestFindPrefersTheCoreGroup(t *testing.T) {
	for spelling, want := range map[string]string{"ev": "events", "events.events.k8s.io": "events.events.k8s.io"} {
		if kind, _ := Find(spelling); kind.Resource() != want {
			t.Errorf("Find(%q) = %s, want %s", spelling, kind.Resource(), want)
		}
	}
}

func TestBuiltinIsWhatARealServerServes(t *testing.T) {
	t.Setenv("AUDITOR_TEST_KUBERNETES", "") // The file describes the current version.
	client, err := discovery.NewDiscoveryClientForConfig(controlplane.Start(t, controlplane.Options{}).Config())
	if err != nil {
		t.Fatal(err)
	}
	_, lists, err := client.ServerGroupsAndResources()
	if err != nil {
		t.Fatal(err)
	}
	served := map[string]Kind{}
	for _, list := range lists {
		gv, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range list.APIResources {
			if !strings.Contains(r.Name, "/") && slices.Contains(r.Verbs, "list") {
				kind := Kind{Group: gv.Group, Kind: r.Kind, Plural: r.Name, ShortNames: r.ShortNames, Namespaced: r.Namespaced}
				kind.Versions = append(kind.Versions, served[kind.Resource()].Versions...)
				kind.Versions = append(kind.Versions, gv.Version)
				// The lists come in no fixed order.
				slices.SortFunc(kind.Versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
				served[kind.Resource()] = kind
			}
		}
	}
	recorded := map[string]Kind{}
	for _, kind := range Builtin() {
		recorded[kind.Resource()] = kind
	}
	if diff := cmp.Diff(served, recorded, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("builtin.json differs (-served +recorded):\n%s", diff)
	}
}

func TestBuiltinGroups(t *testing.T) {
	for group, want := range map[string]bool{
		"": true, "apps": true, "lifecycle.k8s.io": true, "storagemigration.k8s.io": true,
		"gateway.networking.k8s.io": false, "metrics.k8s.io": false,
	} {
		if got := BuiltinGroup(group); got != want {
			t.Errorf("%q: got %t", group, got)
		}
	}
}
