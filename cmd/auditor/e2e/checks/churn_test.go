package checks

import (
	"context"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"auditor/internal/testenv/testtools"
)

const widgets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.churn.test}
spec:
  group: churn.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

const (
	podSpec    = "containers: [{name: main, image: registry.invalid/app:1}]"
	deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, namespace: workloads}, spec: {selector: " +
		"{matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {" + podSpec + "}}}}"
	job = "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: workloads}, spec: {template: {spec: " +
		"{restartPolicy: Never, " + podSpec + "}}}}"
	pairedMap    = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: pairs}}"
	pairedWidget = "{apiVersion: churn.test/v1, kind: Widget, metadata: {name: %s, namespace: pairs}}"
)

// churner creates owners and their children, and deletes the older owners.
type churner struct {
	client dynamic.Interface
	live   []*unstructured.Unstructured
	made   int
}

func (c *churner) resource(o *unstructured.Unstructured) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
	return c.client.Resource(resource).Namespace(o.GetNamespace())
}

func (c *churner) create(ctx context.Context, manifest string, owner *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	c.made++
	o := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, manifest, fmt.Sprint("churn-", c.made)), o); err != nil {
		return nil, err
	}
	if owner != nil {
		o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())})
	}
	return c.resource(o).Create(ctx, o, metav1.CreateOptions{})
}

// step makes an owner, and its child unless a controller does that.
func (c *churner) step(ctx context.Context, ownerManifest, childManifest string) error {
	owner, err := c.create(ctx, ownerManifest, nil)
	if err == nil && childManifest != "" {
		_, err = c.create(ctx, childManifest, owner)
	}
	if c.live = append(c.live, owner); err != nil || len(c.live) <= 21 {
		return err
	}
	oldest := c.live[0]
	c.live = c.live[1:]
	return c.resource(oldest).Delete(ctx, oldest.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
}

func (c *churner) until(ctx context.Context, done <-chan struct{}) error {
	families := [][2]string{{deployment}, {pairedMap, pairedWidget}, {job}, {pairedWidget, pairedMap}, {pairedMap, pairedMap}}
	for i := 0; ; i++ {
		select {
		case <-done:
			return nil
		case <-time.After(100 * time.Millisecond):
		}
		if err := c.step(ctx, families[i%len(families)][0], families[i%len(families)][1]); err != nil {
			return err
		}
	}
}

// awaitCollection waits until the collector, which looks for new kinds twice a minute, watches Widgets.
func (c *churner) awaitCollection(t *testing.T) {
	t.Helper()
	owner, err := c.create(t.Context(), pairedMap, nil)
	if err != nil {
		t.Fatal(err)
	}
	child, err := c.create(t.Context(), pairedWidget, owner)
	if err == nil {
		err = c.resource(owner).Delete(t.Context(), owner.GetName(), metav1.DeleteOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	testtools.Eventually(t, func() error {
		if _, err := c.resource(child).Get(t.Context(), child.GetName(), metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return fmt.Errorf("the child has not been collected: %w", err)
		}
		return nil
	})
}

func TestChurnGivesNoFinding(t *testing.T) {
	plane := sharedPlane(t, "workloads", "pairs")
	plane.Apply(t, widgets)
	plane.StopControllers() // A new one finds the kind at once.
	plane.StartControllers(t)
	c, done := &churner{client: plane.Dynamic}, make(chan struct{})
	c.awaitCollection(t)
	var group errgroup.Group
	group.Go(func() error { return c.until(t.Context(), done) })
	defer func() {
		close(done)
		if err := group.Wait(); err != nil || c.made < 10 {
			t.Errorf("%d objects were made: %v", c.made, err)
		}
	}()
	for i := range 20 {
		for _, f := range run(t, plane, "-n", "workloads", "-n", "pairs", "--stuck-after", "15m").Exits(t, 0).Report(t).Findings {
			if f.Check != "unused" || f.Object.Namespace != "pairs" { // An owner that has no child yet is truly unused.
				t.Errorf("run %d: %s %s: %s", i, f.Check, f.Object, f.Message)
			}
		}
	}
}
