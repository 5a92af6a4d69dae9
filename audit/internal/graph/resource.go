package graph

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/kinds"
)

// Resource is a kind that the cluster serves, with its objects and a record of how they were read.
type Resource struct {
	schema.GroupKind
	Plural     string
	ShortNames []string
	// Versions lists the served versions, the preferred one first.
	Versions []string
	// AnyVersion is set when a dump does not say which versions are served.
	AnyVersion bool
	Namespaced bool
	Builtin    bool
	// Virtual is set on a kind that the collector does not track. It is read only if a reference names it.
	Virtual bool

	// byNamespace holds the objects of each namespace, sorted by name.
	byNamespace map[string][]*Object
	// namespaces holds the keys of byNamespace in order. It is nil until it is needed.
	namespaces []string
	// reads holds, for each scope that was listed, the latest round in which it was.
	reads map[Scope]uint8
	// firstRound is the round of its first list, and selected holds the scopes with a selector that have been listed.
	firstRound uint8
	selected   map[Scope]bool
	failures   map[string]Failure
}

// Scope is the part of a resource that one list covers. An empty field does not narrow it.
type Scope struct {
	Namespace string
	Name      string
	// Selector is a label selector. A list that has one adds bodies, but proves nothing absent.
	Selector string
}

// Failure says why something could not be read.
type Failure struct {
	Cause string
	// Quiet marks what was not expected to be readable, such as a kind that a dump lacks.
	// It is a gap only if a verdict hangs on it.
	Quiet bool
}

// Name is "plural.group", as kubectl and a report's gaps spell it.
func (r *Resource) Name() string {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}.String()
}

// APIVersion is the preferred group and version.
func (r *Resource) APIVersion() string {
	if len(r.Versions) == 0 {
		return r.Group
	}
	return schema.GroupVersion{Group: r.Group, Version: r.Versions[0]}.String()
}

// Spelling gives the names that people use for the kind.
func (r *Resource) Spelling() kinds.Kind {
	return kinds.Kind{Group: r.Group, Kind: r.Kind, Plural: r.Plural, ShortNames: r.ShortNames, Versions: r.Versions, Namespaced: r.Namespaced}
}

// CanName reports whether a body of this kind can name another object, and so keep it in use.
func (r *Resource) CanName() bool { return !slices.Contains(nameNothing, r.GroupKind) }

// Get returns the named object, or nil. A nil resource has no objects.
func (r *Resource) Get(namespace, name string) *Object {
	sorted := r.In(namespace)
	if i, found := search(sorted, name); found {
		return sorted[i]
	}
	return nil
}

// In returns the objects of one namespace, sorted by name. For a cluster-scoped kind it returns them all.
func (r *Resource) In(namespace string) []*Object {
	if r == nil {
		return nil
	}
	return r.byNamespace[r.scoped(namespace)]
}

// All yields every object, in order.
func (r *Resource) All() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		if r == nil {
			return
		}
		if r.namespaces == nil {
			r.namespaces = slices.Sorted(maps.Keys(r.byNamespace))
		}
		for _, namespace := range r.namespaces {
			for _, o := range r.byNamespace[namespace] {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// Empty reports whether no object of the kind was seen.
func (r *Resource) Empty() bool { return len(r.byNamespace) == 0 }

// Len counts its objects.
func (r *Resource) Len() (n int) {
	for _, objects := range r.byNamespace {
		n += len(objects)
	}
	return n
}

// Listed reports whether every object in the namespace ("" for all) was seen.
func (r *Resource) Listed(namespace string) bool {
	_, read := r.lastRead(namespace, "")
	_, failed := r.failure(namespace)
	return read && !failed
}

// Unread reports whether no list of the kind has been tried.
func (r *Resource) Unread() bool { return len(r.reads) == 0 && len(r.failures) == 0 }

// Confined reports whether the kind can be read only namespace by namespace.
func (r *Resource) Confined() bool { return r.Namespaced && r.failures[""].Quiet }

func (r *Resource) scoped(namespace string) string {
	if r.Namespaced {
		return namespace
	}
	return ""
}

// lastRead returns the latest round in which a list covered the name, or the whole namespace if name is empty.
func (r *Resource) lastRead(namespace, name string) (round uint8, read bool) {
	namespace = r.scoped(namespace)
	for _, scope := range [...]Scope{{}, {Namespace: namespace}, {Namespace: namespace, Name: name}} {
		if at, ok := r.reads[scope]; ok {
			round, read = max(round, at), true
		}
	}
	return round, read
}

// failure returns what stands in the way of knowing the namespace ("" for all).
func (r *Resource) failure(namespace string) (Failure, bool) {
	if len(r.failures) == 0 {
		return Failure{}, false
	}
	namespace = r.scoped(namespace)
	if failure, failed := r.failures[namespace]; failed {
		return failure, true
	}
	if namespace == "" {
		return r.failures[slices.Min(slices.Collect(maps.Keys(r.failures)))], true
	}
	failure, failed := r.failures[""]
	if _, readAlone := r.reads[Scope{Namespace: namespace}]; readAlone && failure.Quiet {
		return Failure{}, false
	}
	return failure, failed
}

func search(sorted []*Object, name string) (int, bool) {
	return slices.BinarySearchFunc(sorted, name, func(o *Object, name string) int { return strings.Compare(o.Name, name) })
}
