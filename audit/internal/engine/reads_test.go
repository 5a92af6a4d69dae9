package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"auditor/audit"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/dumptest"
	"auditor/internal/testenv/faultproxy"
	"auditor/report"
)

const (
	danglingConfigMap = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: shop,
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: gone, uid: gone}]}}
`
	podSpec = `spec: {containers: [{name: a, image: a.invalid/a, envFrom: [{configMapRef: {name: %s}}]}]}`

	podInjector = `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: injector},
  webhooks: [{name: injector.example.com, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: Ignore,
    clientConfig: {service: {namespace: shop, name: injector}},
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}]}`
)

// testReads checks what a run asks the server for. It adds to the cluster.
func testReads(t *testing.T, plane *controlplane.Plane, proxy *faultproxy.Proxy) {
	manifests := `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com,
  names: {kind: Widget, plural: widgets}, scope: Namespaced,
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: one, namespace: shop}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, namespace: shop}, spec: {selector: {matchLabels: {pod-template-hash: "1"}},
  template: {metadata: {labels: {pod-template-hash: "1"}}, ` + fmt.Sprintf(podSpec, "in-template") + "}}}\n"
	for _, name := range []string{"in-template", "in-bare-pods", "injected", "spare"} {
		manifests += fmt.Sprintf(danglingConfigMap, name)
	}
	for _, name := range []string{"bare-1", "bare-2"} {
		manifests += fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop}, "+podSpec+"}\n", name, "in-bare-pods")
	}
	plane.Apply(t, manifests)
	addReplica := func(name, configMap string) {
		plane.Apply(t, fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, generateName: web-1-, namespace: shop,
  labels: {pod-template-hash: "1"}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: %s, controller: true}]},
  `+podSpec+"}", name, plane.Kubectl(t, "get", "replicaset/web-1", "-n", "shop", "-o", "jsonpath={.metadata.uid}"), configMap))
	}
	addReplica("web-1-a", "in-template")

	var totals []int // The number of lists grows each time that the checks send the reader back.
	afterList := func() {}
	run := func(t *testing.T, dynamic bool, checks ...string) []report.Finding {
		t.Helper()
		proxy.Set()
		totals = nil
		cluster, err := audit.Connect(t.Context(), proxy.Config(), audit.ClusterOptions{Dynamic: dynamic})
		if err != nil {
			t.Fatal(err)
		}
		defer cluster.Close()
		result, err := audit.Run(t.Context(), cluster, audit.Options{
			Checks: checks, LockStaleAfter: time.Hour, Progress: func(p audit.Progress) {
				totals = append(totals, p.Lists)
				afterList()
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		return result.Report.Findings
	}
	expectUsers := func(t *testing.T, want ...string) {
		t.Helper()
		for _, dynamic := range []bool{true, false} {
			var got []string
			for _, f := range run(t, dynamic, "dangling-owner") {
				line := f.Object.Name + " " + string(f.Severity)
				for _, user := range f.Related[1:] {
					line += " " + user.Name
				}
				got = append(got, line)
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("dynamic reader %t:\n got %q\nwant %q", dynamic, got, want)
			}
		}
	}

	t.Run("only the kinds that have findings are listed twice", func(t *testing.T) {
		for _, checks := range [][]string{nil, {"unused"}, {"dangling-owner", "invalid-owner"}} {
			run(t, false, checks...)
			lists := map[string]int{}
			for _, request := range proxy.Requests() {
				// The owner checks list most kinds as metadata, and add the few bodies that they need.
				addsBodies := len(checks) == 2 && strings.Contains(request.Path, "/namespaces/")
				if request.Verb != "list" || addsBodies {
					continue
				}
				if lists[request.Resource]++; request.Resource == "pods" && request.Query.Has("resourceVersion") {
					t.Errorf("checks %q: Pods may have come from a stale cache, and so prove nothing unused", checks)
				}
			}
			for _, resource := range []string{"pods", "replicasets.apps", "widgets.example.com"} {
				if lists[resource] != 1 {
					t.Errorf("checks %q: %s were listed %d times", checks, resource, lists[resource])
				}
			}
		}
	})

	t.Run("one second read confirms a stale lock and that it can be deleted", func(t *testing.T) {
		plane.Apply(t, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: stale, namespace: kube-public},
  spec: {holderIdentity: gone, leaseDurationSeconds: 15, renewTime: "2020-01-01T00:00:00.000000Z"}}`)
		findings := run(t, false, "stale-leader-lock", "unused")
		if !strings.Contains(dumptest.Names(findings), "Lease/stale") || len(slices.Compact(totals)) != 3 { // The first read has two parts.
			t.Errorf("found %q, after these totals of lists: %v", dumptest.Names(findings), totals)
		}
	})

	t.Run("a dangling object's users are found without reading a Deployment's Pods", func(t *testing.T) {
		expectUsers(t, "in-bare-pods error bare-1 bare-2", "in-template error web-1", "injected warning", "spare warning")
		for _, request := range proxy.Requests() {
			if request.Resource == "pods" && !strings.Contains(request.Accept, "PartialObjectMetadata") && !request.Query.Has("labelSelector") {
				t.Errorf("Pods were read in full: %s?%s", request.Path, request.Query.Encode())
			}
		}
	})

	t.Run("a kind that was read in full is listed again as metadata, and only what changed in full", func(t *testing.T) {
		const lease = `---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: stale-%d, namespace: shop},
  spec: {holderIdentity: gone, leaseDurationSeconds: 15, renewTime: "%d-01-01T00:00:00.000000Z"}}
`
		var leases strings.Builder
		for i := range 10 {
			fmt.Fprintf(&leases, lease, i, 2020)
		}
		plane.Apply(t, leases.String())
		renew := sync.OnceFunc(func() { plane.Apply(t, fmt.Sprintf(lease, 0, 2099)) })
		afterList = func() {
			if proxy.Count(faultproxy.Match{Verb: "list", Resource: "pods"}) > 0 { // They come after the Leases.
				renew()
			}
		}
		defer func() { afterList = func() {} }()
		names := dumptest.Names(run(t, false, "stale-leader-lock", "unused"))
		if strings.Contains(names, "Lease/stale-0") || strings.Count(names, "Lease/stale-") != 9 {
			t.Errorf("found %s", names)
		}
		var inFull []string
		for _, request := range proxy.Requests() {
			if request.Resource == "leases.coordination.k8s.io" && !strings.Contains(request.Accept, "PartialObjectMetadata") &&
				!strings.Contains(request.Path, "/kube-") {
				inFull = append(inFull, request.Query.Get("fieldSelector"))
			}
		}
		if !slices.Equal(inFull, []string{"", "metadata.name=stale-0"}) {
			t.Errorf("Leases were read in full with the selectors %q", inFull)
		}
	})

	t.Run("every Pod is read if a webhook may have changed it", func(t *testing.T) {
		addReplica("web-1-b", "injected")
		plane.Apply(t, podInjector)
		expectUsers(t, "in-bare-pods error bare-1 bare-2", "in-template error web-1", "injected error web-1-b", "spare warning")
	})
}
