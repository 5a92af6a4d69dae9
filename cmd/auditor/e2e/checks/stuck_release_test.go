package checks

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"auditor/internal/testenv/testtools"
)

func TestHelmThatIsKilled(t *testing.T) {
	const namespace = "helm-killed"
	plane := sharedPlane(t, namespace)
	// With no kubelet, this hook never ends.
	chart := filepath.Join(t.TempDir(), "chart")
	const hook = `{{ with .Values.hang }}
apiVersion: batch/v1
kind: Job
metadata: {name: {{ . }}, annotations: {helm.sh/hook: {{ . }} }}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: example.invalid/a}]}}}
{{ end }}`
	if err := os.MkdirAll(filepath.Join(chart, "templates"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"Chart.yaml": "{apiVersion: v2, name: slow, version: 1.0.0}", "templates/hook.yaml": hook} {
		if err := os.WriteFile(filepath.Join(chart, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	shell := func(command string) error {
		_, err := plane.Run("", "bash", "-c", command)
		return err
	}
	must := func(command string) {
		t.Helper()
		if err := shell(command); err != nil {
			t.Fatal(err)
		}
	}
	upgrade := "helm upgrade --install shop " + chart + " --reset-values -n " + namespace
	// kill ends Helm once it has written the status, and returns the remedy for that.
	kill := func(command, status, revision string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "bash", "-c", "exec "+command)
		cmd.Env = plane.Env()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		testtools.Eventually(t, func() error {
			return shell("kubectl get secrets -n " + namespace + " -l status=" + status + " | grep helm")
		})
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if shell(upgrade) == nil {
			t.Fatalf("Helm upgrades a release that is %s", status)
		}
		expect(t, run(t, plane, "--checks", "stuck-release", "--stuck-after", "15m"))
		r := expect(t, run(t, plane, "--checks", "stuck-release"), "stuck-release Secret "+namespace+"/sh.helm.release.v1.shop.v"+revision)
		return r.Findings[0].Remedy.Command
	}
	must(upgrade)
	must(kill(upgrade+" --set hang=pre-upgrade", "pending-upgrade", "2"))
	expect(t, run(t, plane, "--checks", "stuck-release"))
	must(upgrade + " --set hang=pre-delete")
	must(kill("helm uninstall shop -n "+namespace, "uninstalling", "4") + " --no-hooks")
	expect(t, run(t, plane, "--checks", "stuck-release"))
}
