package audit_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"auditor/audit"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

// alarms returns a run's errors and warnings.
func alarms(t *testing.T, source audit.Source) (map[string]report.Severity, []report.Gap) {
	t.Helper()
	result, err := audit.Run(t.Context(), source, audit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]report.Severity{}
	for _, f := range result.Report.Findings {
		if f.Severity != report.Info {
			found[f.Check+" "+f.Object.String()] = f.Severity
		}
	}
	return found, result.Report.Gaps
}

func expectNoNewAlarm(t *testing.T, what string, before, after map[string]report.Severity) {
	t.Helper()
	for finding, severity := range after {
		if before[finding] != severity && before[finding] != report.Error {
			t.Errorf("%s adds the %s %s", what, severity, finding)
		}
	}
}

func dumpOf(t *testing.T, objects []*unstructured.Unstructured) audit.Source {
	t.Helper()
	text, err := json.Marshal(objects)
	if err != nil {
		t.Fatal(err)
	}
	return audit.Files([]string{"-"}, audit.FileOptions{Stdin: bytes.NewReader(text)})
}

func TestLeavingAKindOutOfADumpAddsNoAlarm(t *testing.T) {
	raised := 0
	for seed := range uint64(12) {
		var objects []*unstructured.Unstructured
		kinds := map[string]bool{}
		namespaces := generate(t, seed, func(o *unstructured.Unstructured) {
			o.SetUID(types.UID(fmt.Sprint("uid-", len(objects))))
			o.SetCreationTimestamp(metav1.NewTime(firstDay))
			objects, kinds[o.GetKind()] = append(objects, o), true
		})
		// With these, the dump shows that it has every namespace.
		for _, name := range []string{"default", "kube-system", "kube-public"}[:3*(seed%2)] {
			objects = append(objects, &unstructured.Unstructured{Object: map[string]any{
				"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name},
			}})
		}
		before, _ := alarms(t, dumpOf(t, objects))
		raised += len(before)
		random := rand.New(rand.NewPCG(seed, 1))
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			random.Shuffle(len(namespaces), func(i, j int) { namespaces[i], namespaces[j] = namespaces[j], namespaces[i] })
			from := namespaces[:1+random.IntN(len(namespaces))]
			after, _ := alarms(t, dumpOf(t, slices.DeleteFunc(slices.Clone(objects), func(o *unstructured.Unstructured) bool {
				return o.GetKind() == kind && (o.GetNamespace() == "" || slices.Contains(from, o.GetNamespace()))
			})))
			expectNoNewAlarm(t, fmt.Sprintf("leaving %s out of %v", kind, from), before, after)
		}
	}
	if raised == 0 {
		t.Error("no generated fault was found, so silence proves nothing")
	}
}

func TestForbiddingAKindAddsNoAlarm(t *testing.T) {
	plane := controlplane.Start(t, controlplane.Options{})
	resources := map[string]bool{}
	for seed := range uint64(3) {
		generate(t, seed, func(o *unstructured.Unstructured) {
			resource, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
			resources[resource.GroupResource().String()] = true
			created, err := plane.Dynamic.Resource(resource).Namespace(o.GetNamespace()).Create(t.Context(), o, metav1.CreateOptions{})
			if err != nil {
				t.Fatal(err)
			}
			o.SetUID(created.GetUID())
		})
	}
	served := strings.Fields(plane.Kubectl(t, "api-resources", "--verbs=list", "-o", "name"))
	var grants []string
	for forbidden := range resources {
		grants = append(grants, grantAllBut(forbidden, served))
	}
	plane.Apply(t, strings.Join(grants, "\n---\n"))
	as := func(user string) audit.Source {
		config := plane.Config()
		config.Impersonate.UserName = user
		cluster, err := audit.Connect(t.Context(), config, audit.ClusterOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return cluster
	}
	before, _ := alarms(t, as(""))
	if len(before) == 0 {
		t.Error("no generated fault was found, so silence proves nothing")
	}
	for forbidden := range resources {
		var after map[string]report.Severity
		err := testtools.Poll(time.Minute, func() error { // The server takes a moment to learn of a grant.
			var gaps []report.Gap
			after, gaps = alarms(t, as("without-"+forbidden))
			gaps = slices.DeleteFunc(gaps, func(gap report.Gap) bool { return gap.Resource == "*" })
			if len(gaps) != 1 || gaps[0].Resource != forbidden {
				return fmt.Errorf("without %s, the gaps are %v", forbidden, gaps)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		expectNoNewAlarm(t, "forbidding "+forbidden, before, after)
	}
}

// grantAllBut lets the user "without-RESOURCE" list every other resource.
func grantAllBut(forbidden string, served []string) string {
	var rules []string
	for _, resource := range served {
		if plural, group, _ := strings.Cut(resource, "."); resource != forbidden {
			rules = append(rules, fmt.Sprintf("{apiGroups: [%q], resources: [%s], verbs: [list]}", group, plural))
		}
	}
	return fmt.Sprintf(`apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules: [%[2]s]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: %[1]s}]`, "without-"+forbidden, strings.Join(rules, ", "))
}
