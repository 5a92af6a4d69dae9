package audit_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"auditor/audit"
)

// A shape writes a dump of size n, and returns how many findings it should give.
type shape struct {
	name  string
	size  int
	write func(w *bytes.Buffer, n int) int
}

func shapeObject(w *bytes.Buffer, apiVersion, kind, name, metadata, rest string) {
	fmt.Fprintf(
		w,
		`{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"namespace":"big","uid":"%s-%s"%s}%s}`+"\n",
		apiVersion,
		kind,
		name,
		kind,
		name,
		metadata,
		rest,
	)
}

func shapeOwner(name string) string {
	return fmt.Sprintf(
		`,"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":%q,"uid":"ConfigMap-%s","controller":true,"blockOwnerDeletion":true}]`,
		name,
		name,
	)
}

func shapeWorkloads(identical bool) func(*bytes.Buffer, int) int {
	return func(w *bytes.Buffer, n int) int {
		for i := range n {
			name := fmt.Sprint("app-", i)
			labels := fmt.Sprintf(`{"part-of":"big","app":%q}`, name)
			if identical {
				labels = `{"part-of":"big"}`
			}
			shapeObject(w, "apps/v1", "Deployment", name, "", fmt.Sprintf(
				`,"spec":{"selector":{"matchLabels":%s},"template":{"metadata":{"labels":%s},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"shared"}}]}]}}}`,
				labels,
				labels,
			))
			shapeObject(w, "v1", "Service", name, "", fmt.Sprintf(`,"spec":{"selector":%s,"ports":[{"port":80}]}`, labels))
			shapeObject(w, "policy/v1", "PodDisruptionBudget", name, "", fmt.Sprintf(`,"spec":{"selector":{"matchLabels":%s}}`, labels))
		}
		shapeObject(w, "v1", "ConfigMap", "shared", "", "")
		if identical {
			return 2 * n
		}
		return 0
	}
}

func shapeChain(stuck bool) func(*bytes.Buffer, int) int {
	return func(w *bytes.Buffer, n int) int {
		for i := range n {
			metadata := shapeOwner(fmt.Sprint((i + n - 1) % n)) // The chain closes into a cycle.
			if stuck {
				metadata += `,"deletionTimestamp":"2024-01-01T00:00:00Z","finalizers":["foregroundDeletion"]`
			}
			shapeObject(w, "v1", "ConfigMap", fmt.Sprint(i), metadata, "")
		}
		return n
	}
}

var shapes = []shape{
	{"workloads", 5000, shapeWorkloads(false)},
	{"identical-workloads", 5000, shapeWorkloads(true)},
	{"children", 50000, func(w *bytes.Buffer, n int) int {
		shapeObject(w, "v1", "ConfigMap", "parent", shapeOwner("gone"), "")
		for i := range n {
			shapeObject(w, "v1", "ConfigMap", fmt.Sprint(i), shapeOwner("parent"), "")
		}
		return 1
	}},
	{"dangling-children", 50000, func(w *bytes.Buffer, n int) int {
		for i := range n {
			shapeObject(w, "v1", "ConfigMap", fmt.Sprint(i), shapeOwner("gone"), "")
		}
		return n
	}},
	{"cyclic-chain", 10000, shapeChain(false)},
	{"stuck-chain", 10000, shapeChain(true)},
	{"named-namespaces", 3000, func(w *bytes.Buffer, n int) int {
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprintf(`"team-%d"`, i)
			fmt.Fprintf(w, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c","namespace":%s}}`, names[i])
		}
		for i := range 30 {
			shapeObject(w, "example.com/v1", "Backup", fmt.Sprint("b", i), "", `,"spec":{"namespaces":[`+strings.Join(names, ",")+`]}`)
		}
		return n
	}},
	{"not-in", 5000, func(w *bytes.Buffer, n int) int {
		for i := range n {
			name := fmt.Sprint("a", i)
			labels, others := `{"app":"`+name+`"}`, `{"matchExpressions":[{"key":"app","operator":"NotIn","values":["`+name+`"]}]}`
			shapeObject(w, "apps/v1", "Deployment", name, "",
				`,"spec":{"selector":{"matchLabels":`+labels+`},"template":{"metadata":{"labels":`+labels+`}}}`)
			shapeObject(w, "policy/v1", "PodDisruptionBudget", name, "", `,"spec":{"selector":`+others+`}`)
			shapeObject(w, "networking.k8s.io/v1", "NetworkPolicy", name, "", `,"spec":{"podSelector":`+others+`}`)
		}
		return n
	}},
	{"roles", 20000, func(w *bytes.Buffer, n int) int {
		for i := range n {
			shapeObject(w, "rbac.authorization.k8s.io/v1", "ClusterRole", fmt.Sprint("r", i), "", "")
		}
		return n
	}},
	{"idle-services", 10000, func(w *bytes.Buffer, n int) int {
		for i := range n {
			shapeObject(w, "v1", "Service", fmt.Sprint("s", i), "", fmt.Sprintf(`,"spec":{"selector":{"app":"gone%d"}}`, i))
			shapeObject(w, "example.com/v1", "Thing", fmt.Sprint("t", i), "", fmt.Sprintf(`,"spec":{"a":"b%d"}`, i))
		}
		return n
	}},
	{"big-resources", 500, func(w *bytes.Buffer, n int) int {
		for i := range n {
			flaws := make([]string, 2700)
			for j := range flaws {
				flaws[j] = fmt.Sprintf(`{"id":"F-%d-%d","package":"lib%[2]d","version":"1.%[1]d.%[2]d","title":"a flaw of some kind"}`, i, j)
			}
			shapeObject(w, "example.com/v1", "Scan", fmt.Sprint("s", i), "", `,"flaws":[`+strings.Join(flaws, ",")+`]`)
		}
		shapeObject(w, "v1", "ConfigMap", "spare", "", "")
		return 1
	}},
	{"definitions", 1000, func(w *bytes.Buffer, n int) int {
		for i := range n {
			shapeObject(w, "apiextensions.k8s.io/v1", "CustomResourceDefinition", fmt.Sprintf("widgets.g%d.example.com", i), "", fmt.Sprintf(
				`,"spec":{"group":"g%d.example.com","scope":"Namespaced","names":{"kind":"Widget","plural":"widgets"},"versions":[{"name":"v1","served":true}]},`+
					`"status":{"conditions":[{"type":"Established","status":"True"}]}`,
				i,
			))
			shapeObject(w, fmt.Sprintf("g%d.example.com/v1", i), "Widget", fmt.Sprint("w", i), "", `,"spec":{"colour":"red"}`)
			shapeObject(w, "v1", "ConfigMap", fmt.Sprint("spare-", i), "", "")
		}
		return n
	}},
}

// prepared returns a function that audits the shape, and fails unless it gives the right number of findings.
func (s shape) prepared(t testing.TB, n int) func() {
	var dump bytes.Buffer
	want := s.write(&dump, n)
	return func() {
		source := audit.Files(
			[]string{"-"},
			audit.FileOptions{Stdin: bytes.NewReader(dump.Bytes()), Complete: true, AsOf: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)},
		)
		result, err := audit.Run(t.Context(), source, audit.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := len(result.Report.Findings); got != want {
			t.Fatalf("%s of %d: %d findings, want %d", s.name, n, got, want)
		}
	}
}

func TestAwkwardShapes(t *testing.T) {
	for _, s := range shapes {
		s.prepared(t, s.size/50)()
	}
}

// BenchmarkShapes runs each shape at a tenth of its size too, so that growth beyond linear shows.
func BenchmarkShapes(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{s.size / 10, s.size} {
			b.Run(fmt.Sprintf("%s/%d", s.name, n), func(b *testing.B) {
				run := s.prepared(b, n)
				for b.Loop() {
					run()
				}
			})
		}
	}
}
