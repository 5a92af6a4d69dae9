package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Builder is how a source fills a snapshot. Nothing else can change one.
type Builder struct{ *Snapshot }

// NewBuilder begins an empty snapshot.
func NewBuilder() *Builder {
	return &Builder{&Snapshot{
		resources:    map[schema.GroupKind]*Resource{},
		lowerCase:    map[schema.GroupKind]*Resource{},
		byPlural:     map[string]*Resource{},
		undiscovered: map[string]string{},
		byUID:        map[string]*Object{},
		collecting:   map[string]bool{},
	}}
}

// Expect makes room in an empty snapshot for so many objects.
func (s *Builder) Expect(objects int) { s.byUID = make(map[string]*Object, objects) }

// Add registers a kind, and returns the snapshot's own record of it, which is the earlier one if there was one.
func (s *Builder) Add(r *Resource) *Resource {
	if known := s.resources[r.GroupKind]; known != nil {
		return known
	}
	r.byNamespace, r.reads, r.failures = map[string][]*Object{}, map[Scope]uint8{}, map[string]Failure{}
	r.selected = map[Scope]bool{}
	s.resources[r.GroupKind], s.byPlural[r.Name()] = r, r
	s.lowerCase[schema.GroupKind{Group: r.Group, Kind: strings.ToLower(r.Kind)}] = r
	s.derived = derived{}
	return r
}

// NextRound begins a round of reading. Whatever is read in it is known to be later than all before it.
func (s *Builder) NextRound() { s.round++ }

// Discovered records that discovery has run in this round, and the groups for which it failed.
func (s *Builder) Discovered(failed map[string]string) {
	s.discovered, s.derived.cycles = s.round, nil // An owner reference may resolve through a version that is now served.
	maps.Copy(s.undiscovered, failed)
}

// Fail records that a kind could not be read in a namespace ("" for all).
func (s *Builder) Fail(r *Resource, namespace string, failure Failure) {
	r.failures[r.scoped(namespace)] = failure
}

// Cover exempts one namespace from a kind's quiet failure for all of them.
func (s *Builder) Cover(r *Resource, namespace string) {
	r.reads[Scope{Namespace: namespace}] = s.round
}

// Put records the complete result of one list, in place of whatever was known of that scope.
func (s *Builder) Put(r *Resource, scope Scope, objects []*Object) {
	listed, start := map[string][]*Object{}, 0
	for i, o := range objects {
		s.placeDeclared(o)
		o.runs, o.madeByWorkload = runs(o), madeByWorkload(o)
		if i+1 == len(objects) || objects[i+1].Namespace != o.Namespace { // A server lists one namespace after another.
			listed[o.Namespace], start = append(listed[o.Namespace], objects[start:i+1]...), i+1
		}
	}
	if len(r.reads) == 0 {
		r.firstRound = s.round
	}
	if scope.Selector != "" {
		r.selected[scope] = true
	} else {
		r.reads[scope] = s.round
		for namespace := range r.byNamespace {
			if _, some := listed[namespace]; !some && (scope.Namespace == "" || scope.Namespace == namespace) {
				listed[namespace] = nil
			}
		}
	}
	s.derived.adopters = nil // The other indexes need no body, so one that is filled in leaves them right.
	for namespace, fresh := range listed {
		sorted := s.merge(r.byNamespace[namespace], fresh, scope)
		if slices.Equal(sorted, r.byNamespace[namespace]) { // A second read mostly finds what the first did.
			continue
		}
		s.derived, r.namespaces = derived{}, nil
		if r.byNamespace[namespace] = sorted; len(sorted) == 0 {
			delete(r.byNamespace, namespace)
		}
	}
}

// merge returns a namespace's objects with the fresh objects in place of those that the scope covers.
func (s *Builder) merge(old, fresh []*Object, scope Scope) []*Object {
	slices.Reverse(fresh) // Of two copies in a dump that are of one age, the later one counts.
	slices.SortStableFunc(fresh, func(a, b *Object) int {
		if order := strings.Compare(a.Name, b.Name); order != 0 {
			return order
		}
		return compareCopies(b, a)
	})
	fresh = slices.CompactFunc(fresh, func(a, b *Object) bool { return a.Name == b.Name })
	for _, o := range fresh {
		o.round = s.round
	}
	var kept []*Object
	for _, before := range old {
		i, found := search(fresh, before.Name)
		switch {
		case found && fresh[i].UID == before.UID:
			fresh[i] = newer(before, fresh[i])
			s.forget(before)
		case found || scope.Selector == "" && (scope.Name == "" || scope.Name == before.Name):
			s.vanished(before)
		default:
			kept = append(kept, before)
		}
	}
	for _, o := range fresh {
		s.remember(o)
	}
	if len(kept) == 0 {
		return fresh
	}
	sorted := slices.Concat(kept, fresh)
	slices.SortFunc(sorted, func(a, b *Object) int { return strings.Compare(a.Name, b.Name) })
	return sorted
}

// newer reconciles two readings of one object. If it is unchanged it keeps its record, and with that its place in the indexes.
func newer(before, after *Object) *Object {
	if before.ResourceVersion == after.ResourceVersion {
		if before.Body == nil && after.Body != nil {
			after.round = before.round
			*before = *after
		}
		return before
	}
	// With a body on one side only, a change may have been to what it refers to.
	sameUses := before.Body == after.Body || before.Body != nil && after.Body != nil && before.Body.SameUses(after.Body)
	if sameUses && slices.Equal(before.Owners, after.Owners) && slices.Equal(before.Annotations, after.Annotations) {
		after.round = before.round
	}
	return after
}

func (s *Builder) remember(o *Object) {
	if o.UID == "" {
		return
	}
	// Some platforms mirror a built-in object under a kind of their own, with the same UID.
	// A manifest that was exported and copied repeats one too.
	twin := s.byUID[o.UID]
	s.mirrored = s.mirrored || twin != nil
	if twin == nil || cmp.Or(compareResources(o.Resource, twin.Resource), o.Compare(twin)) <= 0 {
		s.byUID[o.UID] = o
	}
}

func (s *Builder) forget(o *Object) {
	if s.byUID[o.UID] == o {
		delete(s.byUID, o.UID)
	}
}

func (s *Builder) vanished(o *Object) {
	s.forget(o)
	s.collecting[o.UID] = true
	for _, ref := range o.Owners {
		s.collecting[ref.UID] = true
	}
}
