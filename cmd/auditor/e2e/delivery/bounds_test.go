package delivery_test

import (
	"bytes"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/slackserver"
)

// BenchmarkManyFindings gives the whole command's peak memory on 100,000 findings.
func BenchmarkManyFindings(b *testing.B) {
	server := httptest.NewServer(littered(100_000))
	defer server.Close()
	env := append(slackserver.Start(b).WebhookEnv(), "KUBECONFIG="+os.DevNull)
	peak := func(b *testing.B, args ...string) float64 {
		var stderr bytes.Buffer
		cmd := e2e.Command(b, env, append([]string{"run", "--server", server.URL, "--fail-on", "info", "-o", "json"}, args...)...)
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
	b.Run("printed", func(b *testing.B) {
		for b.Loop() {
			b.ReportMetric(peak(b, "--dry-run", "--store", b.TempDir()), "peak-MiB")
		}
	})
	b.Run("stored and posted", func(b *testing.B) {
		for b.Loop() {
			store := b.TempDir()
			b.ReportMetric(peak(b, "--store", store, "--cluster", "c"), "first-peak-MiB")
			b.ReportMetric(peak(b, "--store", store, "--cluster", "c"), "second-peak-MiB")
			latest, err := os.Stat(filepath.Join(store, "c", "latest.json"))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(latest.Size()>>20), "report-MiB")
		}
	})
}
