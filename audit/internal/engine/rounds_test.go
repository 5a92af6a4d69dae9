package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"auditor/audit"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/dumptest"
	"auditor/internal/testenv/faultproxy"
)

func TestRounds(t *testing.T) {
	plane := controlplane.Start(t, controlplane.Options{})
	plane.Apply(t, `{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: default}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: default}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}},
    spec: {containers: [{name: a, image: a.invalid/a, envFrom: [{configMapRef: {name: settings}}]}]}}}}`)
	proxy := faultproxy.Start(t, plane)
	run := func(ctx context.Context, rules ...faultproxy.Rule) (*audit.Result, error) {
		proxy.Set(rules...)
		cluster, err := audit.Connect(ctx, proxy.Config(), audit.ClusterOptions{})
		if err != nil {
			return nil, err
		}
		return audit.Run(ctx, cluster, audit.Options{Namespaces: []string{"default"}, LockStaleAfter: time.Hour})
	}
	listConfigMaps := faultproxy.Match{Verb: "list", Resource: "configmaps"}

	first, err := run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got, lists := dumptest.Names(first.Report.Findings), proxy.Count(listConfigMaps)
	if got != "Deployment/web Secret/key" || lists < 2 || lists > 4 {
		t.Fatalf("a quiet cluster gave %q after %d lists of ConfigMaps", got, lists)
	}

	t.Run("a failed second look is a gap, and neither finds nor resolves", func(t *testing.T) {
		result, err := run(t.Context(), faultproxy.Rule{Match: listConfigMaps, Nth: 2, Fault: faultproxy.Forbidden()})
		if err != nil {
			t.Fatal(err)
		}
		r := result.Report
		if r.CompareWith(first.Report, result.Verified); len(r.Gaps) == 0 || len(r.Resolved) > 0 || len(r.Unverified) == 0 {
			t.Errorf("found %q and resolved %q, with the gaps %v", dumptest.Names(r.Findings), dumptest.Names(r.Resolved), r.Gaps)
		}
	})

	t.Run("a run that is cancelled between rounds gives no report", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := run(ctx, faultproxy.Rule{Match: listConfigMaps, Nth: 2, Fault: faultproxy.Before(func(faultproxy.Request) { cancel() })})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("what is made between rounds is not missing", func(t *testing.T) {
		create := sync.OnceFunc(func() { // It holds back the round's other lists too.
			settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}}
			configMaps := kubernetes.NewForConfigOrDie(plane.Config()).CoreV1().ConfigMaps("default")
			if _, err := configMaps.Create(t.Context(), settings, metav1.CreateOptions{}); err != nil {
				t.Error(err)
			}
		})
		fault := faultproxy.Before(func(faultproxy.Request) { create() })
		result, err := run(t.Context(), faultproxy.Rule{Match: listConfigMaps, Nth: 2, Fault: fault})
		if err != nil {
			t.Fatal(err)
		}
		if got := dumptest.Names(result.Report.Findings); got != "Secret/key" || len(result.Report.Gaps) > 0 {
			t.Errorf("found %q, with the gaps %v", got, result.Report.Gaps)
		}
	})

	t.Run("a dependent that goes soon after its owner is not dangling", func(t *testing.T) { testCollectedMeanwhile(t, plane, proxy) })
	testReads(t, plane, proxy)
}

func testCollectedMeanwhile(t *testing.T, plane *controlplane.Plane, proxy *faultproxy.Proxy) {
	const dependent = `---
{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: passing, ownerReferences: [{apiVersion: v1, kind: %s, name: %s, uid: %s}]}}
`
	plane.Apply(t, `{apiVersion: v1, kind: Namespace, metadata: {name: passing}}
---
{apiVersion: v1, kind: Pod, metadata: {name: leader, namespace: passing}, spec: {containers: [{name: a, image: a.invalid/a}]}}`)
	uid := plane.Kubectl(t, "get", "pod/leader", "-n", "passing", "-o", "jsonpath={.metadata.uid}")
	manifests := fmt.Sprintf(dependent, "ConfigMap", "healthy", "Pod", "leader", uid)
	const litter = 9 // So many missing ConfigMaps have all those of the namespace listed again.
	for i := range litter {
		gone := fmt.Sprint("gone-", i)
		manifests += fmt.Sprintf(dependent, "Secret", fmt.Sprint("litter-", i), "ConfigMap", gone, gone)
	}
	plane.Apply(t, manifests)
	defer plane.Kubectl(t, "delete", "secrets", "--all", "-n", "passing")

	deleteOwner := sync.OnceFunc(func() { plane.Kubectl(t, "delete", "pod/leader", "-n", "passing", "--force") })
	collect := sync.OnceFunc(func() { plane.Kubectl(t, "delete", "configmap/healthy", "-n", "passing") })
	listPods := faultproxy.Match{Verb: "list", Resource: "pods"}
	proxy.Set(faultproxy.Rule{Match: listPods, Fault: faultproxy.Before(func(faultproxy.Request) { deleteOwner() })})
	cluster, err := audit.Connect(t.Context(), proxy.Config(), audit.ClusterOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer cluster.Close()
	result, err := audit.Run(t.Context(), cluster, audit.Options{Checks: []string{"dangling-owner"}, Progress: func(p audit.Progress) {
		if p.Done == p.Lists && proxy.Count(listPods) > 0 {
			collect()
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	if got := dumptest.Names(result.Report.Findings); strings.Contains(got, "healthy") || strings.Count(got, "litter") != litter {
		t.Errorf("found %q", got)
	}
}
