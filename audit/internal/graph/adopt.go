package graph

import "k8s.io/apimachinery/pkg/runtime/schema"

type adopterKey struct {
	kind      schema.GroupKind
	namespace string
}

// selectorIndex files each workload under one label that its selector requires, or under the zero Pair.
type selectorIndex map[Pair][]*Object

// Adopter returns a live workload of the given kind whose selector matches the object, or nil.
func (s *Snapshot) Adopter(kind schema.GroupKind, o *Object) *Object {
	if key := (adopterKey{kind, o.Namespace}); s.derived.adopters[key] == nil {
		if s.derived.adopters == nil {
			s.derived.adopters = map[adopterKey]selectorIndex{}
		}
		s.derived.adopters[key] = indexSelectors(s.resources[kind].In(o.Namespace))
	}
	index := s.derived.adopters[adopterKey{kind, o.Namespace}]
	for _, label := range append(Pairs{{}}, o.Labels...) {
		for _, workload := range index[label] {
			if DetailOf[Workload](workload).Selector.Matches(o.Labels) {
				return workload
			}
		}
	}
	return nil
}

func indexSelectors(workloads []*Object) selectorIndex {
	index := selectorIndex{}
	for _, o := range workloads {
		workload := DetailOf[Workload](o)
		if workload == nil || workload.Selector == nil || o.Deletion != nil {
			continue
		}
		var rarest Pair
		pairs, _ := workload.Selector.(Equalities)
		for i, pair := range pairs {
			if i == 0 || len(index[pair]) < len(index[rarest]) {
				rarest = pair
			}
		}
		index[rarest] = append(index[rarest], o)
	}
	return index
}
