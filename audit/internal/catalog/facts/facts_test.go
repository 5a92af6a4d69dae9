package facts

import (
	"slices"
	"strings"
	"testing"

	"auditor/audit/internal/graph"
)

func TestEveryFileLoads(t *testing.T) {
	files, err := data.ReadDir("data")
	if err != nil {
		t.Fatal(err)
	}
	plain := &graph.Object{
		Resource:  &graph.Resource{GroupKind: graph.ConfigMap},
		Namespace: "shop",
		Name:      "settings",
		Traits:    &graph.Traits{Labels: graph.Pairs{{Key: "app", Value: "shop"}}},
	}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".yaml")
		if name == "finalizers" {
			continue
		}
		for _, entry := range load[Entry](name) {
			if entry.Reason == "" || entry.matches(plain) {
				t.Errorf("%s: %+v has no reason, or matches an ordinary object", name, entry)
			}
			for _, pattern := range entry.Annotations {
				if key, _, valued := strings.Cut(
					pattern,
					"=",
				); valued &&
					(strings.Contains(key, "*") || !slices.Contains(Builtin().ValuedAnnotations(), key)) {
					t.Errorf("%s: the value that %s tests is dropped in decoding", name, pattern)
				}
			}
		}
	}
}

func TestEveryFinalizerIsReachable(t *testing.T) {
	for _, finalizer := range Builtin().Finalizers {
		for _, name := range finalizer.Names {
			if got := Builtin().Finalizer(name); !slices.Equal(got.Names, finalizer.Names) || got.Leaks == "" || got.RemovedBy == "" {
				t.Errorf("%s gives %+v", name, got)
			}
		}
	}
	if other := Builtin().Finalizer("example.test/other"); other.Names != nil || other.Leaks == "" {
		t.Errorf("an unknown finalizer gives %+v", other)
	}
}

func TestEntryMatches(t *testing.T) {
	o := &graph.Object{
		Resource: &graph.Resource{GroupKind: graph.Secret}, Namespace: "shop", Name: "a.b.c",
		Traits: &graph.Traits{Labels: graph.Pairs{{Key: "x.test/k", Value: "v"}}, Annotations: graph.Pairs{{Key: "options", Value: "A=1,B=2"}}},
		Body:   &graph.Body{Detail: &graph.Content{Type: "x.test/key"}},
	}
	for _, test := range []struct {
		entry Entry
		want  bool
	}{
		{Entry{Kinds: []string{"ConfigMap", "Secret"}, Namespaces: []string{"sh*"}}, true},
		{Entry{Kinds: []string{"Secret"}, Namespaces: []string{"sho"}}, false},
		{Entry{Names: []string{"*.*.c"}}, true},
		{Entry{Names: []string{"*.*.*.*"}}, false},
		{Entry{Names: []string{"a.b*b.c"}}, false},
		{Entry{Labels: []string{"x.test/*"}}, true},
		{Entry{Labels: []string{"x.test/k=w"}}, false},
		{Entry{Annotations: []string{"options=*B=2*"}}, true},
		{Entry{Annotations: []string{"options=*b=2*"}}, false},
		{Entry{Annotations: []string{"options=*b=2*"}, AnyCase: true}, true},
		{Entry{Annotations: []string{"x.test/k"}}, false},
		{Entry{Types: []string{"x.test/*"}}, true},
		{Entry{Types: []string{"Opaque"}}, false},
	} {
		if got := test.entry.matches(o); got != test.want {
			t.Errorf("%+v: got %t", test.entry, got)
		}
	}
}
