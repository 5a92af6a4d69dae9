package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func configMaps() (*Builder, *Resource) {
	s := NewBuilder()
	s.Live = true
	return s, s.Add(&Resource{GroupKind: ConfigMap, Plural: "configmaps", Versions: []string{"v1"}, Namespaced: true, Builtin: true})
}

func configMap(r *Resource, name string, owners ...string) *Object {
	o := &Object{Resource: r, Namespace: "shop", Name: name, UID: "uid-" + name, ResourceVersion: fmt.Sprint(owners), Traits: &Traits{}}
	for _, owner := range owners {
		o.Owners = append(o.Owners, OwnerRef{APIVersion: "v1", Kind: "ConfigMap", Name: owner, UID: "uid-" + owner})
	}
	return o
}

func TestAnOwnerIsGoneOnlyAfterALaterLook(t *testing.T) {
	s, r := configMaps()
	ask := func(owner string, want OwnerState) {
		t.Helper()
		view, child := NewRound(s.Snapshot), r.Get("shop", "child")
		got := view.Owner(child, child.Owners[0]).State
		wants, _ := view.Wants()
		if asked := slices.Contains(
			wants,
			Want{Resource: r, Scope: Scope{Namespace: "shop", Name: owner}},
		); got != want ||
			asked != (want == Unseen) {
			t.Fatalf("round %d: state %d, wants %v; want state %d", s.round, got, wants, want)
		}
	}
	s.Put(r, Scope{}, []*Object{configMap(r, "child", "first")})
	ask("first", Unseen)

	s.NextRound()
	s.Put(r, Scope{Namespace: "shop", Name: "first"}, nil)
	ask("first", Gone)

	// The list that shows a new reference may have passed the new owner's name before that was created.
	s.NextRound()
	s.Put(r, Scope{}, []*Object{configMap(r, "child", "second")})
	ask("second", Unseen)

	s.NextRound()
	s.Put(r, Scope{Namespace: "shop", Name: "second"}, []*Object{configMap(r, "second")})
	ask("second", Live)
}

func TestAReferenceThatMayHaveChangedNeedsALaterLook(t *testing.T) {
	s, r := configMaps()
	user := func(version string, uses ...Use) []*Object {
		o := configMap(r, "user")
		if o.ResourceVersion = version; uses != nil {
			o.Body = &Body{Uses: uses}
		}
		return []*Object{o}
	}
	s.Put(r, Scope{}, user("1", Use{Kind: ConfigMap, Name: "old"}))
	s.NextRound()
	s.Put(r, Scope{}, user("2"))
	s.Put(r, Scope{Namespace: "shop", Name: "user"}, user("2", Use{Kind: ConfigMap, Name: "new"}))
	if got := NewRound(s.Snapshot).Exists(ConfigMap, "shop", "new", r.Get("shop", "user")); got != Unknown {
		t.Errorf("a list from before the change gave the answer %d", got)
	}
}

func TestAnOwnerOfAReadOnlyKindIsLookedUp(t *testing.T) {
	s, r := configMaps()
	tags := s.Add(
		&Resource{
			GroupKind:  schema.GroupKind{Group: "example.com", Kind: "Tag"},
			Plural:     "tags",
			Versions:   []string{"v1"},
			Namespaced: true,
			Virtual:    true,
		},
	)
	child := configMap(r, "child")
	child.Owners = []OwnerRef{{APIVersion: "example.com/v1", Kind: "Tag", Name: "gone", UID: "gone"}}
	s.Put(r, Scope{}, []*Object{child})
	view := NewRound(s.Snapshot)
	view.Owners(child)
	wants, _ := view.Wants()
	if view.GiveUp(); len(view.Gaps()) != 1 || view.Gaps()[0].Resource != tags.Name() {
		t.Errorf("giving up left the gaps %v", view.Gaps())
	}
	s.NextRound()
	for _, want := range wants {
		s.Put(want.Resource, want.Scope, nil)
	}
	if state := NewRound(s.Snapshot).Owners(child)[0].State; state != Gone {
		t.Errorf("after reading %v, the state is %d", wants, state)
	}
}

func TestAFailedSecondLookIsAGapAndNoVerdict(t *testing.T) {
	s, r := configMaps()
	child := configMap(r, "child", "parent")
	s.Put(r, Scope{}, []*Object{child})
	s.NextRound()
	s.Fail(r, "shop", Failure{Cause: "timed out"})
	view := NewRound(s.Snapshot)
	state := view.Owner(child, child.Owners[0]).State
	if wants, _ := view.Wants(); state != Unseen || len(wants) != 0 || len(view.Gaps()) != 1 || s.Covers(ConfigMap, "shop") ||
		!s.Covers(ConfigMap, "other") {
		t.Errorf("state %d, wants %v, gaps %v", state, wants, view.Gaps())
	}
}

func TestANarrowListReplacesOnlyItsScope(t *testing.T) {
	s, r := configMaps()
	s.Put(r, Scope{}, []*Object{configMap(r, "a"), configMap(r, "b", "a"), configMap(r, "c")})
	if len(s.Dependents(r.Get("shop", "a"))) != 1 {
		t.Fatal("a should have a dependent")
	}
	s.Put(r, Scope{Namespace: "shop", Selector: "x=y"}, nil)
	s.Put(r, Scope{Namespace: "shop", Name: "b"}, nil)
	if got := fmt.Sprint(
		s.Objects(),
	); got != "[ConfigMap shop/a ConfigMap shop/c]" || s.ByUID("uid-b") != nil ||
		len(s.Dependents(r.Get("shop", "a"))) != 0 {
		t.Errorf("objects are %s", got)
	}
}

func TestCyclesAreExactlyTheObjectsThatReachThemselves(t *testing.T) {
	const size = 9
	cyclic := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		s, r := configMaps()
		var objects []*Object
		var reaches [size][size]bool
		for i := range size {
			var owners []string
			for range random.IntN(3) {
				j := random.IntN(size)
				owners, reaches[i][j] = append(owners, fmt.Sprint(j)), true
			}
			objects = append(objects, configMap(r, fmt.Sprint(i), owners...))
		}
		s.Put(r, Scope{}, slices.Clone(objects))
		for via := range size {
			for i := range size {
				for j := range size {
					reaches[i][j] = reaches[i][j] || reaches[i][via] && reaches[via][j]
				}
			}
		}
		cycles := s.Cycles()
		cyclic += len(cycles)
		for i, a := range objects {
			for j, b := range objects {
				if together := cycles[a] != nil && cycles[a] == cycles[b]; together != (reaches[i][j] && reaches[j][i]) {
					t.Fatalf("seed %d: %s and %s in one cycle: %v", seed, a, b, together)
				}
			}
		}
	}
	if cyclic == 0 {
		t.Error("no graph had a cycle")
	}
}
