package graph

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/kinds"
)

// Snapshot is a cluster as it has been read so far. It is not safe for concurrent use.
type Snapshot struct {
	// Now is the server's time when reading began.
	Now time.Time
	// Live is set when a reader can answer a [Want]. Without one, what was read counts as confirmed.
	Live bool
	// Partial is set for a dump that may lack whole kinds.
	Partial bool
	Dump    Dump

	resources map[schema.GroupKind]*Resource
	// lowerCase serves references that spell a kind in lower case, which the collector accepts.
	lowerCase map[schema.GroupKind]*Resource
	byPlural  map[string]*Resource
	// undiscovered maps each API group whose discovery failed to the cause.
	undiscovered map[string]string
	byUID        map[string]*Object
	// mirrored is set once two objects have had one UID.
	mirrored bool
	// collecting holds the UIDs of owners that went, or lost a dependent, while the cluster was being read.
	collecting map[string]bool
	round      uint8
	// discovered is the round of the latest discovery.
	discovered uint8

	derived derived
}

// derived holds the indexes that are built on first use and dropped whenever the snapshot changes.
type derived struct {
	resources  []*Resource
	objects    []*Object
	dependents map[string][]*Object
	uses       *useIndex
	mentions   map[mentionKey][]*Object
	adopters   map[adopterKey]selectorIndex
	byName     map[*Resource]map[string][]*Object

	pods          *PodIndex
	podsNamespace string
}

// NewSnapshot returns an empty snapshot.
func NewSnapshot() *Snapshot {
	return &Snapshot{
		resources:    map[schema.GroupKind]*Resource{},
		lowerCase:    map[schema.GroupKind]*Resource{},
		byPlural:     map[string]*Resource{},
		undiscovered: map[string]string{},
		byUID:        map[string]*Object{},
		collecting:   map[string]bool{},
	}
}

// Expect makes room in an empty snapshot for so many objects.
func (s *Snapshot) Expect(objects int) { s.byUID = make(map[string]*Object, objects) }

// Add registers a kind, and returns the snapshot's own record of it, which is the earlier one if there was one.
func (s *Snapshot) Add(r *Resource) *Resource {
	if known := s.resources[r.GroupKind]; known != nil {
		return known
	}
	r.shelves, r.reads, r.failures = map[string][]*Object{}, map[Scope]uint8{}, map[string]Failure{}
	s.resources[r.GroupKind], s.byPlural[r.Name()] = r, r
	s.lowerCase[schema.GroupKind{Group: r.Group, Kind: strings.ToLower(r.Kind)}] = r
	s.derived = derived{}
	return r
}

// NextRound begins a round of reading. Whatever is read in it is known to be later than all before it.
func (s *Snapshot) NextRound() { s.round++ }

// Discovered records that discovery has run in this round, and the groups for which it failed.
func (s *Snapshot) Discovered(failed map[string]string) {
	s.discovered = s.round
	maps.Copy(s.undiscovered, failed)
}

// Fail records that a kind could not be read in a namespace ("" for all).
func (s *Snapshot) Fail(r *Resource, namespace string, failure Failure) {
	r.failures[r.scoped(namespace)] = failure
}

// Put records the complete result of one list, in place of whatever was known of that scope.
func (s *Snapshot) Put(r *Resource, scope Scope, objects []*Object) {
	listed := map[string][]*Object{}
	for _, o := range objects {
		listed[o.Namespace] = append(listed[o.Namespace], o)
	}
	if scope.Selector == "" {
		r.reads[scope] = s.round
		for namespace := range r.shelves {
			if _, some := listed[namespace]; !some && (scope.Namespace == "" || scope.Namespace == namespace) {
				listed[namespace] = nil
			}
		}
	}
	for namespace, fresh := range listed {
		shelf := s.merge(r.shelves[namespace], fresh, scope)
		if slices.Equal(shelf, r.shelves[namespace]) { // A second look mostly finds what the first did.
			continue
		}
		s.derived = derived{}
		if r.shelves[namespace] = shelf; len(shelf) == 0 {
			delete(r.shelves, namespace)
		}
	}
}

// merge returns a shelf with the fresh objects in place of those that the scope covers.
func (s *Snapshot) merge(old, fresh []*Object, scope Scope) []*Object {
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
	shelf := slices.Concat(kept, fresh)
	slices.SortFunc(shelf, func(a, b *Object) int { return strings.Compare(a.Name, b.Name) })
	return shelf
}

// newer reconciles two readings of one object.
func newer(before, after *Object) *Object {
	unchanged := before.ResourceVersion == after.ResourceVersion
	if unchanged && (before.Body != nil || after.Body == nil) {
		return before
	}
	// With a body on one side only, a change may have been to what it refers to.
	sameUses := before.Body == after.Body || before.Body != nil && after.Body != nil && slices.Equal(before.Body.Uses, after.Body.Uses)
	if unchanged || sameUses && slices.Equal(before.Owners, after.Owners) && slices.Equal(before.Annotations, after.Annotations) {
		after.round = before.round
	}
	return after
}

func (s *Snapshot) remember(o *Object) {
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

func (s *Snapshot) forget(o *Object) {
	if s.byUID[o.UID] == o {
		delete(s.byUID, o.UID)
	}
}

func (s *Snapshot) vanished(o *Object) {
	s.forget(o)
	s.collecting[o.UID] = true
	for _, ref := range o.Owners {
		s.collecting[ref.UID] = true
	}
}

// compareResources puts built-in kinds first.
func compareResources(a, b *Resource) int {
	if a.Builtin != b.Builtin {
		if a.Builtin {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
}

// Resource returns a kind's record, or nil if the kind is not known to be served.
func (s *Snapshot) Resource(kind schema.GroupKind) *Resource { return s.resources[kind] }

// Resources returns every kind, built-in ones first.
func (s *Snapshot) Resources() []*Resource {
	if s.derived.resources == nil {
		s.derived.resources = slices.SortedFunc(maps.Values(s.resources), compareResources)
	}
	return s.derived.resources
}

// Objects returns every object once, in a fixed order.
func (s *Snapshot) Objects() []*Object {
	if s.derived.objects == nil {
		s.derived.objects = make([]*Object, 0, len(s.byUID))
		for _, r := range s.Resources() {
			for o := range r.All() {
				if !s.mirrored || !s.mirror(o) {
					s.derived.objects = append(s.derived.objects, o)
				}
			}
		}
	}
	return s.derived.objects
}

// mirror reports whether the object is another kind's view of a built-in one.
func (s *Snapshot) mirror(o *Object) bool {
	twin := s.byUID[o.UID]
	return twin != nil && twin.Resource != o.Resource && twin.Name == o.Name
}

// Each yields the objects of the given kinds.
func (s *Snapshot) Each(kinds ...schema.GroupKind) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, kind := range kinds {
			for o := range s.resources[kind].All() {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// Get returns the named object, or nil.
func (s *Snapshot) Get(kind schema.GroupKind, namespace, name string) *Object {
	return s.resources[kind].Get(namespace, name)
}

// ByUID returns the object with that UID, or nil.
func (s *Snapshot) ByUID(uid string) *Object { return s.byUID[uid] }

// Named returns the objects of a kind that have a name, in any namespace.
func (s *Snapshot) Named(kind schema.GroupKind, name string) []*Object {
	r := s.resources[kind]
	if s.derived.byName == nil {
		s.derived.byName = map[*Resource]map[string][]*Object{}
	}
	index, built := s.derived.byName[r]
	if !built {
		index = map[string][]*Object{}
		for o := range r.All() {
			index[o.Name] = append(index[o.Name], o)
		}
		s.derived.byName[r] = index
	}
	return index[name]
}

// Dependents returns the objects that have an owner reference with the object's UID.
func (s *Snapshot) Dependents(owner *Object) []*Object {
	if s.derived.dependents == nil {
		s.derived.dependents = map[string][]*Object{}
		for _, o := range s.Objects() {
			for _, ref := range o.Owners {
				if others := s.derived.dependents[ref.UID]; ref.UID != "" && (len(others) == 0 || others[len(others)-1] != o) {
					s.derived.dependents[ref.UID] = append(others, o)
				}
			}
		}
	}
	return s.derived.dependents[owner.UID]
}

// Contents returns what goes with a Namespace or a CustomResourceDefinition, and nil for any other object.
func (s *Snapshot) Contents(o *Object) []*Object {
	var contents []*Object
	switch {
	case o.Is(Namespace):
		for _, r := range s.Resources() {
			if r.Namespaced && !r.Virtual {
				contents = append(contents, r.In(o.Name)...)
			}
		}
	case o.Is(CRD):
		contents = slices.Collect(s.Defined(o).All())
	}
	return contents
}

// Defined returns the kind that a CustomResourceDefinition defines, or nil.
func (s *Snapshot) Defined(crd *Object) *Resource {
	return s.byPlural[crd.Name]
}

// Spellings gives the names that people use for each kind.
func (s *Snapshot) Spellings() []kinds.Kind {
	var spellings []kinds.Kind
	for _, r := range s.Resources() {
		spellings = append(spellings, r.Spelling())
	}
	return spellings
}
