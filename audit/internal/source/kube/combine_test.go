package kube

import (
	"fmt"
	"slices"
	"testing"

	"auditor/audit/internal/graph"
)

func TestCombine(t *testing.T) {
	s := graph.NewBuilder()
	open := s.Add(&graph.Resource{GroupKind: graph.ConfigMap, Plural: "configmaps", Namespaced: true})
	confined := s.Add(&graph.Resource{GroupKind: graph.Secret, Plural: "secrets", Namespaced: true})
	s.Fail(confined, "", graph.Failure{Quiet: true})
	large := s.Add(&graph.Resource{GroupKind: graph.Pod, Plural: "pods", Namespaced: true})
	var pods []*graph.Object
	for i := range 10_000 {
		pods = append(pods, &graph.Object{Resource: large, Namespace: fmt.Sprint("ns", i%100), Name: fmt.Sprint("o", i), Traits: &graph.Traits{}})
	}
	s.Put(large, graph.Scope{}, pods)
	spread := func(r *graph.Resource, namespaces, names int, body bool) (wants []graph.Want) {
		for namespace := range namespaces {
			for name := range names {
				wants = append(
					wants,
					graph.Want{Resource: r, Scope: graph.Scope{Namespace: fmt.Sprint("ns", namespace), Name: fmt.Sprint("o", name)}, Body: body},
				)
			}
		}
		return wants
	}
	for name, c := range map[string]struct {
		wants []graph.Want
		lists int
	}{
		"a few go by name":               {spread(open, 2, 2, false), 4},
		"many in few namespaces":         {spread(open, 3, 100, false), 3},
		"many everywhere":                {spread(open, 100, 100, false), 1},
		"a small part of a large kind":   {spread(large, 20, 2, false), 20},
		"most of a large kind":           {spread(large, 60, 2, false), 1},
		"never wider than a user's role": {spread(confined, 20, 2, false), 20},
		"bodies cover metadata":          {slices.Concat(spread(open, 100, 1, true), spread(open, 2, 1, false)), 1},
		"metadata does not cover bodies": {slices.Concat(spread(open, 100, 1, false), spread(open, 2, 1, true)), 3},
	} {
		lists := combine(c.wants)
		if len(lists) != c.lists {
			t.Errorf("%s: %d lists, want %d", name, len(lists), c.lists)
		}
		for _, want := range c.wants {
			if !slices.ContainsFunc(lists, func(list graph.Want) bool {
				return (list.Body || !want.Body) && (list.Namespace == "" || list.Namespace == want.Namespace) &&
					(list.Name == "" || list.Name == want.Name)
			}) {
				t.Fatalf("%s: no list brings %+v", name, want.Scope)
			}
		}
	}
}
