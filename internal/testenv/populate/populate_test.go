package populate

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"auditor/internal/testenv/controlplane"
	"auditor/report"
)

var small = Cluster{Objects: 500, Seed: 1}

func dump(t *testing.T, c Cluster) ([]byte, Result) {
	t.Helper()
	var out bytes.Buffer
	result, err := c.Dump(&out)
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), result
}

// survey lists the tenants' objects, and the faults that are really among them.
func survey(t *testing.T, list []byte) (names []string, found *report.Report) {
	t.Helper()
	var parsed struct {
		Items []struct {
			Kind     string
			Metadata metav1.ObjectMeta
			Spec     struct{ RenewTime string }
		}
	}
	if err := json.Unmarshal(list, &parsed); err != nil {
		t.Fatal(err)
	}
	live := map[types.UID]bool{}
	for _, item := range parsed.Items {
		live[item.Metadata.UID] = true
	}
	found = &report.Report{}
	for _, item := range parsed.Items {
		object := report.Object{Kind: item.Kind, Namespace: item.Metadata.Namespace, Name: item.Metadata.Name}
		if !strings.HasPrefix(object.Namespace, "team-") {
			continue
		}
		names = append(names, object.String())
		if owners := item.Metadata.OwnerReferences; len(owners) > 0 && !live[owners[0].UID] {
			found.Findings = append(found.Findings, report.Finding{Check: "dangling-owner", Object: object})
		}
		if item.Kind == "ConfigMap" && item.Metadata.Name == litterName {
			found.Findings = append(found.Findings, report.Finding{Check: "unused", Object: object})
		}
		if strings.HasPrefix(item.Spec.RenewTime, "2024") {
			found.Findings = append(found.Findings, report.Finding{Check: "stale-leader-lock", Object: object})
		}
	}
	slices.Sort(names)
	return names, found
}

func TestDumpHoldsExactlyItsFaults(t *testing.T) {
	list, result := dump(t, small)
	if again, _ := dump(t, small); !bytes.Equal(list, again) {
		t.Error("one seed gave two dumps")
	}
	if result.Objects != definitions+2*198+7 || len(result.Faults) != 7 {
		t.Errorf("made %d objects and %d faults", result.Objects, len(result.Faults))
	}
	_, found := survey(t, list)
	if err := Verify(found, result.Faults); err != nil {
		t.Error(err)
	}
	if Verify(found, small.Faults("dangling-owner")) == nil || Verify(&report.Report{}, result.Faults) == nil {
		t.Error("a surplus or a missing finding was accepted")
	}
}

func TestServerAndDumpHoldOneCluster(t *testing.T) {
	plane := controlplane.Start(t, controlplane.Options{})
	result, err := small.Fill(t.Context(), plane.Config())
	if err != nil {
		t.Fatal(err)
	}
	kinds := []string{"configmaps,secrets,services,deployments,replicasets,pods,leases"}
	for i := range definitions {
		_, kind := customType(i)
		kinds = append(kinds, plural(kind))
	}
	served, found := survey(t, []byte(plane.Kubectl(t, "get", strings.Join(kinds, ","), "--all-namespaces", "-o", "json")))
	if err := Verify(found, result.Faults); err != nil {
		t.Error(err)
	}
	list, _ := dump(t, small)
	dumped, _ := survey(t, list)
	if diff := cmp.Diff(dumped, served); diff != "" {
		t.Error(diff)
	}
}
