package faults_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	client "k8s.io/client-go/discovery"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/faultproxy"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

var definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// add applies manifests until the test ends.
func (c *cluster) add(t *testing.T, manifests string) {
	t.Helper()
	t.Cleanup(func() {
		if _, err := c.Run(manifests, "kubectl", "delete", "--ignore-not-found", "-f", "-"); err != nil {
			t.Error(err)
		}
	})
	c.Apply(t, manifests)
}

// withFinding takes a new baseline, which must have the finding.
func (c *cluster) withFinding(t *testing.T, want string) *cluster {
	t.Helper()
	next := baseline(t, c.Plane, t.TempDir())
	if found := e2e.Findings(next.findings); !slices.Contains(found, want) {
		t.Fatalf("no finding %q among %q", want, found)
	}
	return next
}

func ownedMap(name, apiVersion, kind, owner, uid string) string {
	return fmt.Sprintf(`
---
apiVersion: v1
kind: ConfigMap
metadata: {name: %s, namespace: default, ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]}
`, name, apiVersion, kind, owner, uid)
}

// addWidgets adds a kind that is stored at v1 and preferred at v2, with a live owner and a dead one.
func (c *cluster) addWidgets(t *testing.T, group string) *cluster {
	t.Helper()
	c.add(t, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
`, group))
	c.Apply(t, "{apiVersion: "+group+"/v1, kind: Widget, metadata: {name: live, namespace: default}}")
	uid := c.Kubectl(t, "get", "widgets."+group, "live", "-n", "default", "-o", "jsonpath={.metadata.uid}")
	c.add(t, ownedMap("of-live", group+"/v1", "Widget", "live", uid)+ownedMap("of-dead", group+"/v1", "Widget", "dead", "dead"))
	return c.withFinding(t, "dangling-owner ConfigMap default/of-dead")
}

func TestCoreADeadAPIServiceIsAGap(t *testing.T) {
	c := sharedCases(t)
	c.add(t, ownedMap("of-gadget", "dead.example.com/v1", "Gadget", "one", "one"))
	c = c.withFinding(t, "dangling-owner ConfigMap default/of-gadget")
	// The Service does not exist, so the API server has no address to call.
	c.add(t, `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.dead.example.com}
spec: {group: dead.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {namespace: default, name: absent}}
`)
	c.Kubectl(t, "wait", "--for=condition=Available=false", "--timeout=2m", "apiservice/v1.dead.example.com")
	testtools.Eventually(t, func() error {
		if _, _, err := client.NewDiscoveryClientForConfigOrDie(c.Config()).ServerGroupsAndResources(); err == nil {
			return errors.New("discovery has yet to fail")
		}
		return nil
	})
	// The APIService is a fault of the cluster itself, so two checks rightly have more to say of it.
	blames := func(f report.Finding) bool {
		return f.Object.Kind == "APIService" || f.Check == "stuck-deletion" && f.Reason == "api-unavailable"
	}
	for _, f := range e2e.Run(t, c.Env(), append(slices.Clone(everyRun), "--dry-run")...).Exits(t, 3).Report(t).Findings {
		if blames(f) {
			c.findings = append(slices.DeleteFunc(c.findings, func(was report.Finding) bool { return was.ID == f.ID }), f)
		}
	}
	o := c.run(t, ample, nil, pruning...).lacks(t, "*.dead.example.com", "dead.example.com")
	if found := e2e.Findings(o.report.Findings); slices.Contains(found, "dangling-owner ConfigMap default/of-gadget") {
		t.Errorf("an owner that may be behind the dead API was judged: %q", found)
	}
}

func TestCoreABrokenConversionWebhookLeavesTheStoredVersion(t *testing.T) {
	const name = "widgets.webhook.example.com"
	c := sharedCases(t).addWidgets(t, "webhook.example.com")
	webhook := fmt.Sprintf(`{"spec": {"conversion": {"strategy": "Webhook", "webhook":
		{"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:%d/convert"}}}}}`, testtools.FreePort(t))
	c.Kubectl(t, "patch", "crd", name, "--type", "merge", "-p", webhook)
	t.Cleanup(func() {
		c.Kubectl(t, "patch", "crd", name, "--type", "merge", "-p", `{"spec": {"conversion": {"strategy": "None", "webhook": null}}}`)
	})
	testtools.Eventually(t, func() error {
		if _, err := c.Run("", "kubectl", "get", "--raw", "/apis/webhook.example.com/v2/widgets?limit=1"); err == nil {
			return errors.New("the preferred version still lists")
		}
		return nil
	})
	for _, args := range [][]string{nil, dynamic} {
		o := c.run(t, ample, nil, args...)
		if o.Code != 0 ||
			!slices.ContainsFunc(o.proxy.Requests(), func(r faultproxy.Request) bool { return r.Path == "/apis/webhook.example.com/v1/widgets" }) {
			t.Errorf("%v: the stored version was not read: exit %d, %v", args, o.Code, o.gaps())
		}
	}
}

func TestCoreACRDRemovedMidScanIsAGap(t *testing.T) {
	const name = "widgets.removed.example.com"
	c := sharedCases(t).addWidgets(t, "removed.example.com")
	remove := faultproxy.Before(func(faultproxy.Request) {
		ctx := context.Background()
		err := c.Dynamic.Resource(definitions).Delete(ctx, name, metav1.DeleteOptions{})
		if err == nil {
			err = testtools.Poll(testtools.Patience, func() error {
				if _, err := c.Run("", "kubectl", "get", "--raw", "/apis/removed.example.com/v2/widgets"); err == nil {
					return fmt.Errorf("%s is still served", name)
				}
				return nil
			})
		}
		if err != nil {
			t.Error(err)
		}
	})
	c.run(t, ample, first(1, lists(name), remove), pruning...).lacks(t, name, "removed during the scan")
}

func TestCoreARestartMidScan(t *testing.T) {
	c := sharedCases(t)
	restarted := make(chan error, 1)
	restart := faultproxy.Before(func(faultproxy.Request) { restarted <- c.RestartAPIServer() })
	o := c.run(t, ample, first(1, laterPages, restart), pruning...)
	if len(o.proxy.Faulted()) == o.proxy.Count(deletes) {
		t.Fatal("the server was not restarted")
	}
	if err := <-restarted; err != nil {
		t.Fatal(err)
	}
	// On a loaded machine the server may be away for longer than the auditor waits, so gaps are allowed.
	if o.report == nil {
		t.Errorf("what was read before the restart is lost: %s", o.Stderr)
	}
	t.Logf("exit %d, gaps %v", o.Code, o.gaps())
}

func TestCoreASecondLookFindsAMissedOwner(t *testing.T) {
	const owners = "podtemplates"
	c := sharedCases(t)
	c.add(
		t,
		"{apiVersion: v1, kind: PodTemplate, metadata: {name: late, namespace: default}, template: {spec: {containers: [{name: c, image: c}]}}}",
	)
	c.add(
		t,
		ownedMap("of-late", "v1", "PodTemplate", "late", c.Kubectl(t, "get", owners, "late", "-n", "default", "-o", "jsonpath={.metadata.uid}")),
	)
	miss := first(1, lists(owners), faultproxy.Omit("late"))
	if n := c.run(t, ample, miss).complete(t).proxy.Count(lists(owners)); n < 2 {
		t.Errorf("%d list of the owner's kind, so no second look", n)
	}
	c.run(t, ample, slices.Concat(miss, always(lists(owners), faultproxy.InternalError())), pruning...).lacks(t, owners, "500")
}
