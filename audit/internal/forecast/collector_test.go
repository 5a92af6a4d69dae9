package forecast

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"auditor/audit/internal/catalog"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/kube"
	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

const (
	graphsPerBatch = 100
	// quietFor is how long nothing may change before the collector counts as finished.
	quietFor = 3 * time.Second
	// maxRaceShare keeps the mark of a race from being a way out of every comparison.
	maxRaceShare = 0.05
)

// TestCoreForecastsMatchTheCollector deletes from random graphs on a real control plane.
// AUDITOR_TEST_GRAPHS sets how many there are.
func TestCoreForecastsMatchTheCollector(t *testing.T) {
	count, err := strconv.Atoi(cmp.Or(os.Getenv("AUDITOR_TEST_GRAPHS"), "60"))
	if err != nil {
		t.Fatal(err)
	}
	plane := controlplane.Start(t, controlplane.Options{Controllers: true})
	tally := map[string]int{"mismatches": 0}
	for seed := 0; seed < count; seed += graphsPerBatch {
		b := &batch{t: t, plane: plane, namespace: fmt.Sprint("graphs-", seed)}
		for i := seed; i < min(count, seed+graphsPerBatch); i++ {
			b.families = append(b.families, randomFamily(i))
		}
		b.create()
		b.forecast()
		b.deleteTargets()
		b.compare(tally)
	}
	t.Logf("%d graphs: %v", count, tally)
	if float64(tally["races"]) > maxRaceShare*float64(tally["objects"]) {
		t.Errorf("%d of %d objects are called races", tally["races"], tally["objects"])
	}
	for _, outcome := range []fate{deleted, survives, blocked} {
		if tally[string(outcome)] == 0 {
			t.Errorf("no object was seen to %s", outcome)
		}
	}
}

// batch is graphs that share a namespace and a wait.
type batch struct {
	t         *testing.T
	plane     *controlplane.Plane
	namespace string
	families  []*family
}

func (b *batch) client(kind string) dynamic.ResourceInterface {
	return b.plane.Dynamic.Resource(schema.GroupVersionResource{Version: "v1", Resource: strings.ToLower(kind) + "s"}).Namespace(b.namespace)
}

func (b *batch) each(do func(*family) error) {
	var group errgroup.Group
	group.SetLimit(8)
	for _, f := range b.families {
		group.Go(func() error { return do(f) })
	}
	if err := group.Wait(); err != nil {
		b.t.Fatal(err)
	}
}

func manifest(kind, name string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: kind})
	o.SetName(name)
	return o
}

// create makes the objects first and their references after, as a cycle needs.
func (b *batch) create() {
	ctx := b.t.Context()
	b.plane.Kubectl(b.t, "create", "namespace", b.namespace)
	b.each(func(f *family) (err error) {
		for _, m := range f.members {
			o := manifest(m.kind, m.name)
			o.SetFinalizers(m.finalizers)
			if m.live, err = b.client(m.kind).Create(ctx, o, metav1.CreateOptions{}); err != nil {
				return err
			}
		}
		return nil
	})
	b.catchUp()
	b.each(func(f *family) error {
		for _, m := range f.members {
			m.live.SetOwnerReferences(m.references())
			if _, err := b.client(m.kind).Update(ctx, m.live, metav1.UpdateOptions{}); err != nil {
				return err
			}
		}
		return nil
	})
	b.catchUp()
}

// catchUp plants garbage of each kind. The collector sees a kind's changes in order, so once that has gone it has seen the rest.
func (b *batch) catchUp() {
	for _, kind := range memberKinds {
		bait := manifest(kind, "bait")
		bait.SetOwnerReferences(
			[]metav1.OwnerReference{{APIVersion: "v1", Kind: kind, Name: "gone", UID: "gone-" + b.families[0].members[0].live.GetUID()}},
		)
		if _, err := b.client(kind).Create(b.t.Context(), bait, metav1.CreateOptions{}); err != nil {
			b.t.Fatal(err)
		}
		testtools.Eventually(b.t, func() error {
			if _, err := b.client(kind).Get(b.t.Context(), "bait", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
				return errors.Join(errors.New("the bait is still there"), err)
			}
			return nil
		})
	}
}

func (b *batch) forecast() {
	ctx := b.t.Context()
	client, err := kube.Connect(ctx, b.plane.Config(), kube.Options{Concurrency: 4, PageSize: 1000})
	if err != nil {
		b.t.Fatal(err)
	}
	defer client.Close()
	reader, err := client.NewReader(ctx, catalog.Builtin().Fields(), nil, func(int, int, int) {})
	if err != nil {
		b.t.Fatal(err)
	}
	never := func(*graph.Resource) bool { return false }
	reader.Walk(ctx, never, never)
	for _, f := range b.families {
		target := reader.Get(schema.GroupKind{Kind: f.target.kind}, b.namespace, f.target.name)
		f.forecast = outcomes(deleting(reader.Snapshot, target, f.cascade))
	}
}

func (b *batch) deleteTargets() {
	policies := map[Cascade]metav1.DeletionPropagation{
		Background: metav1.DeletePropagationBackground, Foreground: metav1.DeletePropagationForeground, Orphan: metav1.DeletePropagationOrphan,
	}
	b.each(func(f *family) error {
		return b.client(f.target.kind).Delete(b.t.Context(), f.target.name, metav1.DeleteOptions{PropagationPolicy: new(policies[f.cascade])})
	})
}

type sighting struct {
	fate    fate
	version string
}

func (b *batch) look() map[string]sighting {
	seen := map[string]sighting{}
	for _, kind := range memberKinds {
		list, err := b.client(kind).List(b.t.Context(), metav1.ListOptions{})
		if err != nil {
			b.t.Fatal(err)
		}
		for _, o := range list.Items {
			seen[o.GetName()] = sighting{survives, o.GetResourceVersion()}
			if o.GetDeletionTimestamp() != nil {
				seen[o.GetName()] = sighting{blocked, o.GetResourceVersion()}
			}
		}
	}
	return seen
}

// quiet waits until the collector, though shown to be awake, changes nothing. It knows nothing of the forecasts.
func (b *batch) quiet() map[string]sighting {
	for before := b.look(); ; {
		b.catchUp()
		time.Sleep(quietFor)
		b.catchUp()
		after := b.look()
		if maps.Equal(before, after) {
			return after
		}
		before = after
	}
}

// compare judges a quiet state only. It may wait for a later one, as the collector backs off from what it cannot look up.
func (b *batch) compare(tally map[string]int) {
	var seen map[string]sighting
	var mismatches []string
	_ = testtools.Poll(testtools.Patience, func() error { // mismatches keeps the last outcome.
		seen, mismatches = b.quiet(), nil
		for _, f := range b.families {
			for _, m := range f.members {
				if got, want := cmp.Or(seen[m.name].fate, deleted), f.forecast[m.name]; !want.allows(got) {
					mismatches = append(mismatches, fmt.Sprintf("%s was seen to %s, but the forecast is %+v\n%s", m.name, got, want, f))
				}
			}
		}
		if len(mismatches) > 0 {
			return errors.New("mismatches")
		}
		return nil
	})
	for _, mismatch := range mismatches {
		b.t.Error(mismatch)
	}
	tally["mismatches"] += len(mismatches)
	for _, f := range b.families {
		for _, m := range f.members {
			got, want := cmp.Or(seen[m.name].fate, deleted), f.forecast[m.name]
			tally["objects"]++
			tally[string(got)]++
			if want.race {
				tally["races"]++
			}
			if want.race && got != want.fate {
				tally["races that went the other way"]++
			}
		}
	}
}
