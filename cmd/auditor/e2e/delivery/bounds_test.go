package delivery_test

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/slackserver"
)

// peakMiB is the peak memory of a run, which must have findings.
func peakMiB(b *testing.B, env []string, args ...string) float64 {
	var stderr bytes.Buffer
	cmd := e2e.Command(b, env, append([]string{"run", "--fail-on", "info", "-o", "json"}, args...)...)
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 4 {
		b.Fatalf("got %v, want findings: %s", err, &stderr)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return float64(usage.Maxrss >> 20)
	}
	return float64(usage.Maxrss >> 10)
}

// BenchmarkManyFindings gives the whole command's peak memory on 100,000 findings.
func BenchmarkManyFindings(b *testing.B) {
	server := httptest.NewServer(littered(100_000))
	defer server.Close()
	env := append(slackserver.Start(b).WebhookEnv(), "KUBECONFIG="+os.DevNull)
	b.Run("printed", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(peakMiB(b, env, "--server", server.URL, "--dry-run", "--store", b.TempDir()), "peak-MiB")
		}
	})
	b.Run("stored and posted", func(b *testing.B) {
		for b.Loop() {
			store := b.TempDir()
			args := []string{"--server", server.URL, "--store", store, "--cluster", "c"}
			b.ReportMetric(peakMiB(b, env, args...), "first-peak-MiB")
			b.ReportMetric(peakMiB(b, env, args...), "second-peak-MiB")
			latest, err := os.Stat(filepath.Join(store, "c", "latest.json"))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(latest.Size()>>20), "report-MiB")
		}
	})
}

// BenchmarkBigResources gives the peak memory on 500 custom resources of 250 KB. An unused ConfigMap has them all read in full.
func BenchmarkBigResources(b *testing.B) {
	plane := controlplane.Start(b, controlplane.Options{})
	plane.Apply(b, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scans.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Scan, plural: scans}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: spare}}`)
	scans := plane.Dynamic.Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "scans"}).Namespace("default")
	for i := range 500 {
		flaws := make([]any, 2700)
		for j := range flaws {
			flaws[j] = map[string]any{
				"id": fmt.Sprintf("F-%d-%d", i, j), "package": fmt.Sprint("lib", j), "version": fmt.Sprintf("1.%d.%d", i, j),
				"title": "a flaw of some kind",
			}
		}
		scan := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Scan", "flaws": flaws}}
		scan.SetName(fmt.Sprint("s", i))
		if _, err := scans.Create(b.Context(), scan, metav1.CreateOptions{}); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		b.ReportMetric(peakMiB(b, plane.Env(), "--dry-run", "--min-age", "0", "--store", b.TempDir()), "peak-MiB")
	}
}
