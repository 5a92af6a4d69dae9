package graph

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

var began = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// withLateWorkloads lists a ConfigMap, and in the next round the workloads, with a Pod from before the run and one from during it.
func withLateWorkloads() (s *Builder, settings, old, fresh *Object) {
	s, r := configMaps()
	s.Now, settings = began, configMap(r, "settings")
	s.Put(r, Scope{}, []*Object{settings})
	s.NextRound()
	for _, kind := range PodMakers {
		s.Put(s.Add(&Resource{GroupKind: kind, Plural: kind.Kind, Namespaced: true, Builtin: true}), Scope{}, nil)
	}
	old, fresh = configMap(s.Resource(Pod), "old"), configMap(s.Resource(Pod), "fresh")
	old.Created, fresh.Created = began.Unix()-1, began.Unix()
	s.Put(s.Resource(Pod), Scope{}, []*Object{old, fresh})
	return s, settings, old, fresh
}

func TestOneLateListOfWorkloadsServesWhatWasThereBeforeIt(t *testing.T) {
	s, settings, old, fresh := withLateWorkloads()
	view := NewRound(s.Snapshot)
	if !view.WorkloadsListedAfter(settings) || !view.WorkloadsListedAfter(old) || len(view.wants) > 0 {
		t.Errorf("the workloads are wanted again: %v", view.wants)
	}
	if view.WorkloadsListedAfter(fresh) || len(view.wants) != len(PodMakers) {
		t.Errorf("a Pod may be newer than the other lists, but the wants are %v", view.wants)
	}

	s.NextRound()
	changed := configMap(old.Resource, "old", "settings")
	changed.Created = old.Created
	if s.Put(old.Resource, Scope{}, []*Object{changed}); NewRound(s.Snapshot).WorkloadsListedAfter(changed) {
		t.Error("lists from before a change count as later than it")
	}
}

func TestAKindThatIsListedLateIsStillListedTwice(t *testing.T) {
	s, _, old, _ := withLateWorkloads()
	if NewRound(s.Snapshot).SeenTwice(old) {
		t.Error("one list counts as two")
	}
	s.NextRound()
	if s.Put(old.Resource, Scope{Namespace: "shop", Name: "old"}, []*Object{new(*old)}); !NewRound(s.Snapshot).SeenTwice(old) {
		t.Error("two lists count as one")
	}
}

func TestWhatASharedListMissedIsAskedForByName(t *testing.T) {
	s, _, old, _ := withLateWorkloads()
	for _, want := range []Scope{{Namespace: "shop", Selector: "a=b"}, {Namespace: "shop", Name: "old"}} {
		s.NextRound()
		view := NewRound(s.Snapshot)
		if view.BodyAmong(old, "a=b") || len(view.wants) != 1 || !view.wants[Want{Resource: old.Resource, Scope: want, Body: true}] {
			t.Errorf("the wants are %v, want %v", view.wants, want)
		}
		s.Put(old.Resource, Scope{Selector: "a=b"}, nil)
	}
}

func TestABodyThatComesLaterIsSeenThroughTheOldIndexes(t *testing.T) {
	s, settings, _, _ := withLateWorkloads()
	pods := s.Resource(Pod)
	s.Put(pods, Scope{}, []*Object{configMap(pods, "user", "settings")})
	if dependents := s.Dependents(settings); len(dependents) != 1 || dependents[0].Runs() {
		t.Fatalf("the dependents are %v, and only a body can say that a Pod runs", dependents)
	}
	s.NextRound()
	inFull := configMap(pods, "user", "settings")
	inFull.Body = &Body{Detail: &PodDetail{Phase: "Running"}}
	s.Put(pods, Scope{}, []*Object{inFull})
	for _, o := range []*Object{s.Dependents(settings)[0], s.Named(Pod, "user")[0], s.ByUID("uid-user")} {
		if !o.Runs() || o.ReadIn() != 1 {
			t.Errorf("%s has the body %v, and is from round %d", o, o.Body, o.ReadIn())
		}
	}
}

func TestNamesakesComeInTheOrderOfTheirNamespaces(t *testing.T) {
	s, r := configMaps()
	var objects []*Object
	for _, namespace := range []string{"b", "a", "c", "a"} {
		for _, name := range []string{"web-1", "web", "we"} {
			objects = append(objects, &Object{Resource: r, Namespace: namespace, Name: name, Traits: &Traits{}})
		}
	}
	s.Put(r, Scope{}, objects)
	if got := fmt.Sprint(s.Named(ConfigMap, "web")); got != "[ConfigMap a/web ConfigMap b/web ConfigMap c/web]" {
		t.Errorf("the namesakes are %s", got)
	}
	if none := slices.Concat(s.Named(ConfigMap, "w"), s.Named(ConfigMap, "x"), s.Named(schema.GroupKind{Kind: "Other"}, "web")); none != nil {
		t.Errorf("found %v", none)
	}
}
