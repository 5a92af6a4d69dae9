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

// Snapshot is a cluster as it has been read so far. Its methods only look. It is not safe for concurrent use.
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
	cycles     map[*Object]*Cycle
	adopters   map[adopterKey]selectorIndex
	byName     map[*Resource][]*Object
	// lastOwner is the latest live owner that was resolved, for a dependent in lastNamespace. The next one is usually its sibling.
	lastOwner     Owner
	lastNamespace string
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
		s.derived.byName = map[*Resource][]*Object{}
	}
	sorted, built := s.derived.byName[r]
	if !built {
		sorted = slices.SortedFunc(r.All(), func(a, b *Object) int {
			if order := strings.Compare(a.Name, b.Name); order != 0 {
				return order
			}
			return strings.Compare(a.Namespace, b.Namespace)
		})
		s.derived.byName[r] = sorted
	}
	start, found := search(sorted, name)
	if !found {
		return nil
	}
	end, _ := search(sorted, name+"\x00")
	return sorted[start:end:end]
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

// NeedsConversion reports whether a CRD has a conversion webhook, objects, and more than one version for them to be in.
func (s *Snapshot) NeedsConversion(crd *Object) bool {
	r := s.Defined(crd)
	return r != nil && len(crd.CalledServices()) > 0 && r.Len() > 0 && len(r.Versions) > 1
}

// Family returns the objects and all that the collector takes with them, owners first.
func (s *Snapshot) Family(objects ...*Object) []*Object {
	all, listed := slices.Clone(objects), map[*Object]bool{}
	for _, o := range objects {
		listed[o] = true
	}
	for i := 0; i < len(all); i++ {
		for _, dependent := range s.Dependents(all[i]) {
			if !listed[dependent] {
				listed[dependent], all = true, append(all, dependent)
			}
		}
	}
	return all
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

// Covers reports whether an object of a kind in a namespace would have been seen.
func (s *Snapshot) Covers(kind schema.GroupKind, namespace string) bool {
	if r := s.resources[kind]; r != nil {
		return r.Listed(namespace)
	}
	return !s.mayHide(kind.Group)
}

// Undiscovered returns the API groups whose discovery failed, sorted.
func (s *Snapshot) Undiscovered() []string { return slices.Sorted(maps.Keys(s.undiscovered)) }

// mayHide reports whether an API group could have kinds that the snapshot has never heard of.
func (s *Snapshot) mayHide(group string) bool {
	_, failed := s.undiscovered[group]
	return failed || s.Partial
}

// CoversAll reports whether nothing is out of sight: no list has failed, and no kind may be missing.
func (s *Snapshot) CoversAll() bool {
	return !s.Partial && !slices.ContainsFunc(s.Undiscovered(), func(group string) bool { return !metricsGroup(group) }) &&
		!slices.ContainsFunc(s.Resources(), func(r *Resource) bool { return !r.Virtual && len(r.failures) > 0 })
}
