package explain_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/faultproxy"
)

func TestTheCommand(t *testing.T) {
	t.Parallel()
	staged := stageWeb(t, "shop", `{apiVersion: v1, kind: Secret, metadata: {name: spare, namespace: NS}}`)
	each := func(name string, test func(*testing.T, scene)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, scene{staged.Plane, t, staged.namespace})
		})
	}
	each("users", usersBreak)
	each("spellings", spellings)
	each("findings", findings)
	each("JSON", jsonShape)
	each("dump", dumpAgrees)
	each("gap", gapExitsThree)
	each("errors", clearErrors)
}

func usersBreak(t *testing.T, s scene) {
	e := s.explain("cm/settings")
	wantKinds(t, "breaks", e.Forecast.Breaks, "Deployment Pod Pod ReplicaSet")
	wantReason(t, e.Forecast.Breaks, "web", "ConfigMap shop/settings")
	if len(e.Users) != 4 {
		t.Errorf("users: %+v", e.Users)
	}
}

func spellings(t *testing.T, s scene) {
	for _, args := range []string{"deploy web", "Deployment/web", "deployments.apps/web", "deployments.v1.apps web"} {
		if got := s.explain(strings.Fields(args)...).Object.String(); got != "Deployment shop/web" {
			t.Errorf("%s means %s", args, got)
		}
	}
}

func findings(t *testing.T, s scene) {
	if diff := cmp.Diff([]string{"unused Secret shop/spare"}, e2e.Findings(s.explain("secret/spare", "--min-age", "0").Findings)); diff != "" {
		t.Error(diff)
	}
}

func jsonShape(t *testing.T, s scene) {
	type list = *[]struct{ APIVersion, Kind, Namespace, Name, UID string }
	var e struct {
		Owners, Dependents, Users, Findings list
		Forecast                            struct{ Deleted, Survives, Blocked list }
		Alternatives                        []struct{ Cascade string }
	}
	pod := s.Kubectl(t, "get", "pods", "-n", s.namespace, "-o", "jsonpath={.items[0].metadata.name}")
	if err := json.Unmarshal([]byte(s.run("po/"+pod, "-o", "json").Exits(t, 0).Stdout), &e); err != nil {
		t.Fatal(err)
	}
	for i, l := range []list{e.Owners, e.Dependents, e.Users, e.Findings, e.Forecast.Deleted, e.Forecast.Survives, e.Forecast.Blocked} {
		if l == nil {
			t.Fatalf("list %d is missing or null", i)
		}
	}
	if owners := *e.Owners; len(owners) != 2 || owners[1].APIVersion != "apps/v1" || owners[1].Name != "web" || owners[1].UID == "" {
		t.Errorf("owners: %+v", owners)
	}
	if gone := *e.Forecast.Deleted; len(gone) != 1 || gone[0].Kind != "Pod" || gone[0].Namespace != "shop" || len(e.Alternatives) != 2 {
		t.Errorf("deleted %+v, with alternatives %+v", gone, e.Alternatives)
	}
}

func dumpAgrees(t *testing.T, s scene) {
	file := filepath.Join(t.TempDir(), "dump.yaml")
	if err := os.WriteFile(file, []byte(s.Kubectl(t, "get", "deploy,rs,po,cm,sa,ns", "-n", s.namespace, "-o", "yaml")), 0o600); err != nil {
		t.Fatal(err)
	}
	live, dumped := s.explain("deploy/web"), s.explain("deploy/web", "--from", file, "--complete")
	if diff := cmp.Diff(live, dumped); diff != "" {
		t.Error(diff)
	}
	// Any kind that the dump lacks could hold a dependent.
	if r := s.run("deploy/web", "--from", file).Exits(t, 3); !strings.Contains(r.Stdout, "may be affected too") {
		t.Errorf("no warning of what the dump lacks:\n%s", r.Stdout)
	}
}

func gapExitsThree(t *testing.T, s scene) {
	proxy := faultproxy.Start(t, s.Plane)
	proxy.Set(faultproxy.Rule{Match: faultproxy.Match{Resource: "pods"}, Fault: faultproxy.InternalError()})
	if r := s.run("deploy/web", "--kubeconfig", proxy.Kubeconfig).Exits(t, 3); !strings.Contains(r.Stdout, "pods") {
		t.Errorf("the gap is not named:\n%s", r.Stdout)
	}
	if r := s.run("pod/any", "--kubeconfig", proxy.Kubeconfig).Exits(t, 1); !strings.Contains(r.Stderr, "list pods: the server answered 500") {
		t.Errorf("an unread object passes for a missing one: %s", r.Stderr)
	}
}

func clearErrors(t *testing.T, s scene) {
	for args, want := range map[string]string{
		"deploymnet/web":              `there is no kind "deploymnet"; did you mean "deployment"?`,
		"deploy/absent":               "there is no Deployment absent in namespace shop",
		"secret/spare -n default":     "try -n shop",
		"ns/absent":                   "there is no Namespace absent",
		"deploy/web --cascade gently": `unknown cascade "gently": use background, foreground or orphan`,
		"deploy":                      "KIND/NAME",
		"deploy/web deploy/other":     "there is no Deployment other",
		"deploy/web -o csv":           "csv",
	} {
		if r := s.run(
			strings.Fields(args)...).Exits(
			t,
			1,
		); r.Stdout != "" || !strings.Contains(r.Stderr, want) ||
			strings.Count(r.Stderr, "\n") != 1 {
			t.Errorf("%s: want one line with %q, got %q and %q", args, want, r.Stderr, r.Stdout)
		}
	}
}

func TestAStoreShowsALostOwner(t *testing.T) {
	t.Parallel()
	s, store := stage(t, "lost", settings), t.TempDir()
	s.Apply(t, `{apiVersion: v1, kind: Secret, metadata: {name: child, namespace: lost, ownerReferences: [{apiVersion: v1, kind: ConfigMap,
  name: settings, controller: true, uid: `+s.explain("cm/settings").Object.UID+`}]}}`)
	e2e.Run(t, s.Env(), "run", "--store", store).Exits(t, 0, 3)
	s.Kubectl(t, "delete", "configmap/settings", "-n", "lost", "--cascade=orphan")
	for store, want := range map[string]bool{store: true, t.TempDir(): false} {
		findings := e2e.Findings(s.explain("secret/child", "--store", store, "--min-age", "0").Findings)
		if slices.Contains(findings, "lost-owner Secret lost/child") != want {
			t.Errorf("want a lost owner: %t, got %q", want, findings)
		}
	}
}
