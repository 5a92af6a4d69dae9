package graph

import (
	"slices"

	"auditor/report"
)

// Chain returns the object's owners, their owners and so on, depth first, up to limit nodes.
func (s *Snapshot) Chain(o *Object, limit int) []report.Node {
	var nodes []report.Node
	seen := map[*Object]bool{o: true}
	var climb func(dependent *Object, depth int)
	climb = func(dependent *Object, depth int) {
		for _, ref := range dependent.Owners {
			if len(nodes) == limit {
				return
			}
			owner := s.Resolve(dependent, ref)
			nodes = append(nodes, report.Node{
				Object: owner.Ref(dependent), Depth: depth, State: owner.label(), Controller: ref.Controller, Blocking: ref.Blocking,
			})
			if owner.State == Live && !seen[owner.Object] {
				seen[owner.Object] = true
				climb(owner.Object, depth+1)
			}
		}
	}
	climb(o, 1)
	return nodes
}

func (o Owner) label() string {
	switch {
	case o.State.Dangling():
		return "gone"
	case o.State.Invalid():
		return "invalid"
	case o.State == Unseen:
		return "unknown"
	case o.Object.Deletion != nil:
		return "deleting"
	}
	return "live"
}

// Descendants returns the object's dependents, theirs and so on, depth first, each once.
func (s *Snapshot) Descendants(o *Object) []report.Node {
	var nodes []report.Node
	seen := map[*Object]bool{o: true}
	var descend func(owner *Object, depth int)
	descend = func(owner *Object, depth int) {
		for _, dependent := range s.Dependents(owner) {
			if seen[dependent] {
				continue
			}
			seen[dependent] = true
			ref := dependent.Owners[slices.IndexFunc(dependent.Owners, func(ref OwnerRef) bool { return ref.UID == owner.UID })]
			nodes = append(nodes, report.Node{Object: dependent.Ref(), Depth: depth, Controller: ref.Controller, Blocking: ref.Blocking})
			descend(dependent, depth+1)
		}
	}
	descend(o, 1)
	return nodes
}
