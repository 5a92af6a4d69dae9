package reach

import (
	"cmp"
	"slices"

	"auditor/audit/internal/graph"
)

// Users returns the objects that use o, alive or not, each by its strongest edge. The strong ones come first.
func (s *Survey) Users(o *graph.Object) []Edge {
	return distinct(slices.Concat(s.strongUsers().of(o), s.restUsers().of(o)))
}

// Referrers returns those of [Survey.Users] that need o by a [Field] or a [Selector]. It takes no free text to be read.
func (s *Survey) Referrers(o *graph.Object) []Edge { return distinct(s.strongUsers().of(o)) }

// Mounters returns the Pods that keep a claim from being deleted: those on a node that use it.
func (s *Survey) Mounters(claim *graph.Object) (pods []*graph.Object) {
	for _, edge := range s.Referrers(claim) {
		if pod := graph.DetailOf[graph.PodDetail](edge.From); pod != nil && pod.Node != "" {
			pods = append(pods, edge.From)
		}
	}
	return pods
}

// Topmost returns the edges' sources, without the ReplicaSets, Jobs and Pods whose workload is among them.
func Topmost(edges []Edge) (users []*graph.Object) {
	listed := make(map[string]bool, len(edges))
	for _, edge := range edges {
		listed[edge.From.UID] = true
	}
	for _, edge := range edges {
		if ref, _ := edge.From.Controller(); !edge.From.MadeByWorkload() || !listed[ref.UID] {
			users = append(users, edge.From)
		}
	}
	return users
}

func distinct(edges []Edge) []Edge {
	optional := func(e Edge) int { return slices.Index([]bool{true, false}, e.Required) }
	slices.SortStableFunc(edges, func(a, b Edge) int {
		return cmp.Or(a.From.Compare(b.From), cmp.Compare(a.Kind, b.Kind), cmp.Compare(optional(a), optional(b)))
	})
	edges = slices.CompactFunc(edges, func(a, b Edge) bool { return a.From == b.From })
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(a.Kind, b.Kind) })
	return edges
}

// targetSet identifies a slice of several targets by its address.
type targetSet **graph.Object

// userIndex holds the edges by their targets. Those to a set are kept once, so that many users of many objects stay linear.
type userIndex struct {
	single map[*graph.Object][]Edge
	bySet  map[targetSet][]Edge
	sets   map[*graph.Object][]targetSet
	// replicas holds, for a Pod or a ReplicaSet, those after it that have the same edges. Only the first one's are filed.
	replicas map[*graph.Object][]*graph.Object
}

func newUserIndex() *userIndex {
	return &userIndex{single: map[*graph.Object][]Edge{}, bySet: map[targetSet][]Edge{}, sets: map[*graph.Object][]targetSet{}}
}

func (s *Survey) indexUsers(sources ...func(*graph.Object, visitor)) *userIndex {
	x := newUserIndex()
	add := x.add
	for _, o := range s.seen.Objects() {
		if o.Resource.Virtual { // It is read only by chance.
			continue
		}
		for _, edges := range sources {
			edges(o, add)
		}
	}
	return x
}

// indexStrongUsers is [Survey.indexUsers] for the strong edges, which a workload's Pods and revisions usually share.
func (s *Survey) indexStrongUsers() *userIndex {
	replicas := map[*graph.Object][]*graph.Object{}
	var first *graph.Object
	x := s.indexUsers(func(o *graph.Object, visit visitor) {
		if first != nil && sameStrongEdges(first, o) {
			replicas[first] = append(replicas[first], o)
			return
		}
		first = o
		s.strongEdges(o, visit)
	})
	x.replicas = replicas
	return x
}

func sameStrongEdges(a, b *graph.Object) bool {
	return a.Resource == b.Resource && a.Namespace == b.Namespace && a.Body != nil && b.Body != nil && a.Is(graph.Pod, graph.ReplicaSet) &&
		a.Body.Declared == nil && b.Body.Declared == nil && a.Body.SameUses(b.Body)
}

func (x *userIndex) add(edge Edge, targets []*graph.Object) {
	switch len(targets) {
	case 0:
	case 1:
		x.single[targets[0]] = append(x.single[targets[0]], edge)
	default:
		set := &targets[0]
		if x.bySet[set] == nil {
			for _, target := range targets {
				x.sets[target] = append(x.sets[target], set)
			}
		}
		x.bySet[set] = append(x.bySet[set], edge)
	}
}

func (x *userIndex) of(o *graph.Object) []Edge {
	edges := slices.Clone(x.single[o])
	for _, set := range x.sets[o] {
		edges = append(edges, x.bySet[set]...)
	}
	for _, edge := range edges {
		for _, edge.From = range x.replicas[edge.From] {
			edges = append(edges, edge)
		}
	}
	return slices.DeleteFunc(edges, func(edge Edge) bool { return edge.From == o })
}

// Manager is [deployer.Judge.Manager].
func (s *Survey) Manager(o *graph.Object) *graph.Object { return s.deployers.Manager(o) }
