package faults_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/faultproxy"
)

// leftovers each give one finding, which takes a second look at something.
var leftovers = []string{
	`{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: NAME, uid: NAME}]}}`,
	`{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME, ownerReferences: [{apiVersion: NAME.example.com/v1, kind: Gone, name: NAME, uid: NAME}]}}`,
	`{apiVersion: v1, kind: Secret, metadata: {name: NAME}}`,
	`{apiVersion: v1, kind: Pod, metadata: {name: NAME}, spec: {containers: [{name: c, image: c, envFrom: [{configMapRef: {name: no-NAME}}]}]}}`,
	`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: NAME-leader}, spec: {holderIdentity: NAME_1, leaseDurationSeconds: 15,
	  acquireTime: "2020-01-01T00:00:00.000000Z", renewTime: "2020-01-01T00:00:00.000000Z"}}`,
}

func TestRequestsDoNotGrowWithFindings(t *testing.T) {
	t.Parallel()
	plane := controlplane.Start(t, controlplane.Options{})
	proxy := faultproxy.Start(t, plane)
	requests := func(from, to int) int {
		var planters errgroup.Group
		planters.SetLimit(8)
		for team := from; team < to; team++ {
			planters.Go(func() error { return plant(t, plane, fmt.Sprint("team-", team)) })
		}
		if err := planters.Wait(); err != nil {
			t.Fatal(err)
		}
		proxy.Set()
		r := e2e.Run(t, plane.Env(), "run", "--dry-run", "-o", "json", "--min-age", "0", "--kubeconfig", proxy.Kubeconfig).Exits(t, 0).Report(t)
		if len(r.Findings) != to*len(leftovers) {
			t.Fatalf(
				"%d findings in %d namespaces, want %d each: %.2000s",
				len(r.Findings),
				to,
				len(leftovers),
				strings.Join(e2e.Findings(r.Findings), "\n"),
			)
		}
		t.Logf("%d findings in %d namespaces took %d requests", len(r.Findings), to, len(proxy.Requests()))
		return len(proxy.Requests())
	}
	if few, many := requests(0, 2), requests(2, 200); many > few+few/10 {
		t.Errorf("10 findings took %d requests, and 1,000 took %d", few, many)
	}
}

func plant(t *testing.T, plane *controlplane.Plane, team string) error {
	namespace := ""
	for i, manifest := range append([]string{"{apiVersion: v1, kind: Namespace, metadata: {name: " + team + "}}"}, leftovers...) {
		o := &unstructured.Unstructured{}
		if err := yaml.Unmarshal(
			[]byte(strings.NewReplacer("NAME", fmt.Sprint(team, "-", i), "\t", "").Replace(manifest)),
			&o.Object,
		); err != nil {
			return err
		}
		kind := o.GroupVersionKind()
		resource := schema.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: strings.ToLower(kind.Kind) + "s"}
		if _, err := plane.Dynamic.Resource(resource).Namespace(namespace).Create(t.Context(), o, metav1.CreateOptions{}); err != nil {
			return err
		}
		namespace = team
	}
	return nil
}
