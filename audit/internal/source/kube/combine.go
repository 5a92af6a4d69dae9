package kube

import (
	"maps"
	"slices"

	"auditor/audit/internal/graph"
)

// maxLists is the most lists of one sort that a kind gets in a round. Past it, wider lists take their place, so that
// requests do not grow with findings.
const maxLists = 8

// listCost is how many objects a list could bring for the cost of one more request.
const listCost = 100

// combine turns many wants into few lists.
func combine(wants []graph.Want) []graph.Want {
	type sort struct {
		resource *graph.Resource
		selector string
		body     bool
	}
	scopes := map[sort]map[graph.Scope]bool{}
	for _, want := range wants {
		key := sort{want.Resource, want.Selector, want.Body}
		if scopes[key] == nil {
			scopes[key] = map[graph.Scope]bool{}
		}
		scopes[key][want.Scope] = true
	}
	lists := map[graph.Want]bool{}
	for key, wanted := range scopes {
		if len(wanted) > maxLists {
			wanted = widen(wanted, func(scope graph.Scope) graph.Scope {
				return graph.Scope{Namespace: scope.Namespace, Selector: scope.Selector}
			})
		}
		if len(wanted) > maxLists && !key.resource.Confined() && (key.selector != "" || !cheaperApart(key.resource, wanted)) {
			wanted = map[graph.Scope]bool{{Selector: key.selector}: true}
		}
		for scope := range wanted {
			lists[graph.Want{Resource: key.resource, Scope: scope, Body: key.body}] = true
		}
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(lists)), func(want graph.Want) bool { return covered(want, lists) })
}

// cheaperApart reports whether listing the namespaces one by one costs less than listing a large kind whole.
func cheaperApart(r *graph.Resource, namespaces map[graph.Scope]bool) bool {
	cost := 0
	for scope := range namespaces {
		cost += listCost + len(r.In(scope.Namespace))
	}
	return cost < r.Len()
}

func widen(scopes map[graph.Scope]bool, wider func(graph.Scope) graph.Scope) map[graph.Scope]bool {
	widened := map[graph.Scope]bool{}
	for scope := range scopes {
		widened[wider(scope)] = true
	}
	return widened
}

// covered reports whether another of the lists brings everything that this one would.
func covered(want graph.Want, lists map[graph.Want]bool) bool {
	for _, scope := range []graph.Scope{{}, {Namespace: want.Namespace}, want.Scope} {
		for _, body := range []bool{true, want.Body} {
			if other := (graph.Want{Resource: want.Resource, Scope: scope, Body: body}); other != want && lists[other] {
				return true
			}
		}
	}
	return false
}
