// Package chart_test runs the chart's Pods as a kubelet would: with their own arguments, environment, mounts and token.
package chart_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/helmtest"
	"auditor/internal/testenv/slackserver"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

// The tests take turns on this plane, as each audits the whole of it.
var shared = controlplane.Shared{Options: controlplane.Options{Controllers: true}}

func TestMain(m *testing.M) { e2e.Main(m, shared.Stop) }

// common has every test's objects reported at once, and sends each report to standard output as JSON.
const common = "slack: {existingSecret: slack}\nextraArgs: [--min-age=0, --output=json]\n"

// release is an installed chart, and the node that its Pods run on.
type release struct {
	*helmtest.Release
	t     *testing.T
	slack *slackserver.Server
	root  string
}

func install(t *testing.T, namespace, values string) *release {
	r := &release{Release: helmtest.Install(t, shared.Get(t), namespace, common+values), t: t, slack: slackserver.Start(t), root: t.TempDir()}
	t.Cleanup(func() { r.Uninstall(t) })
	r.secret("slack", r.slack.WebhookEnv()...)
	return r
}

// secret takes its entries as KEY=value.
func (r *release) secret(name string, entries ...string) {
	r.t.Helper()
	args := []string{"create", "secret", "generic", name, "-n", r.Namespace}
	for _, entry := range entries {
		args = append(args, "--from-literal="+entry)
	}
	r.Plane.Kubectl(r.t, args...)
}

// container adds the account's token if the Pod would have it, and otherwise names an empty kubeconfig.
func (r *release) container(workload string, index int) helmtest.Container {
	r.t.Helper()
	pod, kubeconfig := r.Pod(r.t, workload), filepath.Join(r.root, "no-kubeconfig")
	if *pod.Spec.AutomountServiceAccountToken {
		kubeconfig = r.Kubeconfig(r.t)
	}
	c := r.Container(r.t, pod, r.root, index)
	c.Env = append(c.Env, "KUBECONFIG="+kubeconfig)
	return c
}

func (r *release) job(cronJob string, index int) e2e.Result {
	r.t.Helper()
	c := r.container("cronjob/"+cronJob, index)
	return e2e.Run(r.t, c.Env, c.Args...)
}

// audit runs the audit's Pod. It must exit 0, and report nothing of the release's own.
func (r *release) audit() *report.Report {
	r.t.Helper()
	result := r.job("auditor", 0).Exits(r.t, 0).Report(r.t)
	r.reportsNothingOwn(result)
	return result
}

func (r *release) reportsNothingOwn(result *report.Report) {
	r.t.Helper()
	for _, f := range result.Findings {
		if f.Object.Home() == r.Namespace || strings.Contains(f.Object.Name, "auditor."+r.Namespace) {
			r.t.Errorf("it reports its own %s: %s", f.Object, f.Message)
		}
	}
}

// awaitRole waits until the API server's authoriser agrees with the latest install or upgrade.
func (r *release) awaitRole(want string, action ...string) {
	r.t.Helper()
	testtools.Eventually(r.t, func() error {
		out, err := r.Plane.Run("", "kubectl", append([]string{"auth", "can-i", "--as", r.User()}, action...)...)
		if (err == nil) != (want == "yes") {
			return fmt.Errorf("can-i %s: %s, want %s", action, out, want)
		}
		return nil
	})
}

// lastPost checks the latest message in Slack.
func (r *release) lastPost(wants ...string) {
	r.t.Helper()
	messages := r.slack.Messages()
	if len(messages) == 0 {
		r.t.Fatal("nothing was posted")
	}
	last := messages[len(messages)-1]
	contains(r.t, last.Text+"\n"+last.Body, wants...)
}

// leave makes a leader-election lock that ran out long ago, for the length of the test.
func leave(t *testing.T, plane *controlplane.Plane, name string) {
	t.Helper()
	plane.Apply(t, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: default, name: `+name+`},
		spec: {holderIdentity: "",
  leaseDurationSeconds: 1, acquireTime: "2020-01-01T00:00:00.000000Z", renewTime: "2020-01-01T00:00:00.000000Z"}}`)
	t.Cleanup(func() { plane.Kubectl(t, "delete", "lease", name, "-n", "default", "--ignore-not-found") })
}

func wantLock(t *testing.T, result *report.Report, name string, status report.Status) {
	t.Helper()
	if !slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Object.Name == name && f.Status == status }) {
		t.Errorf("want %s to be %s among %q", name, status, e2e.Findings(result.Findings))
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
