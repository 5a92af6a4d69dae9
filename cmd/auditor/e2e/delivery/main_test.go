// Package delivery_test follows runs into the stores, Slack and the Pushgateway.
package delivery_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/s3server"
	"auditor/internal/testenv/slackserver"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

var (
	// planes has no controllers, which these tests need only to make a lost owner.
	planes  controlplane.Shared
	buckets s3server.Shared
)

func TestMain(m *testing.M) { e2e.Main(m, planes.Stop, buckets.Stop) }

// site is one user's set-up. Its config file confines it to its own namespaces, so tests can share a cluster.
type site struct {
	*testing.T
	plane *controlplane.Plane
	store string
	env   []string
	// printed holds every command's output.
	printed strings.Builder
}

func newSite(t *testing.T, config string, namespaces ...string) *site {
	s := &site{T: t, plane: planes.Get(t), store: filepath.Join(t.TempDir(), "store")}
	path := filepath.Join(t.TempDir(), "auditor.yaml")
	s.write(path, "min-age: 0\nchecks: [stale-leader-lock, orphan]\nnamespaces: ["+strings.Join(namespaces, ",")+"]\n"+config)
	s.env = append(s.plane.Env(), "AUDITOR_CONFIG="+path, "AUDITOR_STORE="+s.store)
	for _, namespace := range namespaces {
		s.plane.Kubectl(t, "create", "namespace", namespace)
	}
	return s
}

func (s *site) use(env ...string) { s.env = append(s.env, env...) }

func (s *site) auditor(code int, args ...string) e2e.Result {
	s.Helper()
	result := e2e.Run(s.T, s.env, args...).Exits(s.T, code)
	s.printed.WriteString(result.Stdout + result.Stderr)
	return result
}

func (s *site) run(args ...string) *report.Report {
	s.Helper()
	return s.auditor(0, append([]string{"run", "-o", "json"}, args...)...).Report(s.T)
}

// leave makes a leader-election lock that ran out long ago.
func (s *site) leave(namespace, name string) {
	s.Helper()
	s.plane.Apply(s.T, fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: %s, name: %s},
		spec: {holderIdentity: "",
  leaseDurationSeconds: 1, acquireTime: "2020-01-01T00:00:00.000000Z", renewTime: "2020-01-01T00:00:00.000000Z"}}`, namespace, name))
}

func (s *site) remove(namespace, name string) {
	s.Helper()
	s.plane.Kubectl(s.T, "delete", "lease", name, "-n", namespace)
}

// wantStatuses takes each finding as "status name".
func (s *site) wantStatuses(r *report.Report, want ...string) {
	s.Helper()
	var got []string
	for _, f := range slices.Concat(r.Findings, r.Resolved, r.Unverified) {
		got = append(got, string(f.Status)+" "+f.Object.Name)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.Fatalf("findings (-want +got):\n%s", diff)
	}
}

func (s *site) write(path, text string) {
	s.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

// files is the content of the directory store, by key.
func (s *site) files() map[string]string {
	s.Helper()
	files, root := map[string]string{}, os.DirFS(s.store)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(root, path)
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return files
}

func (s *site) contains(text string, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			s.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func (s *site) lacks(text string, unwanted ...string) {
	s.Helper()
	for _, each := range unwanted {
		if strings.Contains(text, each) {
			s.Errorf("%q is in:\n%.3000s", each, text)
		}
	}
}

func (s *site) wantSeries(got, want map[string]float64) {
	s.Helper()
	for name, value := range want {
		if actual, found := got[name]; !found || actual != value {
			s.Errorf("want %s = %v in %v", name, value, got)
		}
	}
}

// inbox reads the stand-in's messages once each.
type inbox struct {
	*slackserver.Server
	read int
}

// next wants one new message in each of the channels and no other, and returns their text in that order.
func (i *inbox) next(t *testing.T, channels ...string) []string {
	t.Helper()
	fresh := i.Messages()[i.read:]
	i.read += len(fresh)
	var texts []string
	for _, channel := range channels {
		if at := slices.IndexFunc(fresh, func(m slackserver.Message) bool { return m.Channel == channel }); at >= 0 {
			texts = append(texts, fresh[at].Text+"\n"+fresh[at].Body)
		}
	}
	if len(texts) != len(channels) || len(fresh) != len(channels) {
		t.Fatalf("want a message in each of %q, got %.3000s", channels, fmt.Sprint(fresh))
	}
	return texts
}

func closedPort(t *testing.T) string { return fmt.Sprintf("127.0.0.1:%d", testtools.FreePort(t)) }

func locks(namespace string) string {
	return `auditor_findings{check="stale-leader-lock",namespace="` + namespace + `",severity="info"}`
}

const (
	lastSuccess = "auditor_last_success_timestamp_seconds"
	succeeded   = "auditor_last_run_success"
)
