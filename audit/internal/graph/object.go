// Package graph holds a cluster as compact records, with what is known about how completely it was read.
// It does no I/O: a question that the records cannot settle becomes a [Want] for the reader.
package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/report"
)

// Object is what the checks need of a Kubernetes object. It is read-only.
type Object struct {
	Resource        *Resource
	Namespace       string
	Name            string
	UID             string
	ResourceVersion string
	// Created is in Unix seconds, and 0 in a manifest that was never applied.
	Created int64
	*Traits
	// Body is nil while only the metadata has been read.
	Body *Body
	// Changed is set only if a rule asks for it. It takes no room, as it fits beside the fields below.
	Changed Change
	// round is the round of reading in which its references were first seen as they are now.
	round uint8
	// These are asked of every object, many times over, so the snapshot works them out once.
	runs, madeByWorkload bool
}

// Traits is the part of an object's metadata that its siblings usually have too, and then share.
type Traits struct {
	// Deletion is nil unless the object is being deleted.
	Deletion *Deletion
	Labels   Pairs
	// Annotations has every key but kubectl's last-applied, and only the values that a check reads.
	Annotations Pairs
	Owners      []OwnerRef
	Finalizers  []string
	// Mentions holds the words of its annotations, and of its body once that is read.
	Mentions []Token
	// Generated is set when the server made the name from a prefix.
	Generated bool
	// LastApplied is set if it has the annotation that a client-side apply writes.
	LastApplied bool
	// Managers is empty if there are no managedFields, which kubectl leaves out of a dump.
	Managers []Manager
}

// Deletion describes a deletion in progress.
type Deletion struct {
	// Since is when the grace period ends, which for a Pod can be hours after Requested.
	Since, Requested time.Time
	// Managers maps each finalizer to the field manager that added it, where managedFields says.
	Managers map[string]string
	// Complaints holds what its status says is wrong, first what bears on the deletion.
	Complaints []Problem
}

// OwnerRef is an entry of metadata.ownerReferences.
type OwnerRef struct {
	APIVersion string
	Kind       string
	Name       string
	UID        string
	Controller bool
	Blocking   bool
}

// Is reports whether the object is of one of the kinds.
func (o *Object) Is(kinds ...schema.GroupKind) bool {
	return slices.Contains(kinds, o.Resource.GroupKind)
}

// DefinedGroup returns the API group of a CRD or an APIService, which its name gives.
func (o *Object) DefinedGroup() string {
	_, group, _ := strings.Cut(o.Name, ".")
	return group
}

// Controller returns the reference to the object's controller, if it has one.
func (o *Object) Controller() (OwnerRef, bool) {
	for _, ref := range o.Owners {
		if ref.Controller {
			return ref, true
		}
	}
	return OwnerRef{}, false
}

// Ref identifies the object in a report.
func (o *Object) Ref() report.Object {
	return report.Object{APIVersion: o.Resource.APIVersion(), Kind: o.Resource.Kind, Namespace: o.Namespace, Name: o.Name, UID: o.UID}
}

func (o *Object) String() string { return o.Ref().String() }

// Compare orders objects by namespace, kind and name.
func (o *Object) Compare(other *Object) int {
	return cmp.Or(
		cmp.Compare(o.Namespace, other.Namespace),
		cmp.Compare(o.Resource.Kind, other.Resource.Kind),
		cmp.Compare(o.Name, other.Name),
		cmp.Compare(o.Resource.Group, other.Resource.Group),
	)
}

// Sorted returns the objects in order, each once.
func Sorted(objects []*Object) []*Object {
	objects = slices.Clone(objects)
	slices.SortFunc(objects, (*Object).Compare)
	return slices.Compact(objects)
}

// Pair is a label or an annotation.
type Pair struct{ Key, Value string }

// Pairs is a set of labels or annotations, sorted by key. It takes a fraction of a map's memory.
type Pairs []Pair

// PairsOf converts a map.
func PairsOf(values map[string]string) Pairs {
	if len(values) == 0 {
		return nil
	}
	pairs := make(Pairs, 0, len(values))
	for key, value := range values {
		pairs = append(pairs, Pair{key, value})
	}
	slices.SortFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Key, b.Key) })
	return pairs
}

// Lookup returns a key's value, and whether the key is present.
func (p Pairs) Lookup(key string) (string, bool) {
	for i := range p {
		if p[i].Key == key {
			return p[i].Value, true
		}
	}
	return "", false
}

// Has reports whether the key is present.
func (p Pairs) Has(key string) bool {
	_, found := p.Lookup(key)
	return found
}

// Get returns a key's value, or "".
func (p Pairs) Get(key string) string {
	value, _ := p.Lookup(key)
	return value
}

// Map converts the pairs back.
func (p Pairs) Map() map[string]string {
	values := make(map[string]string, len(p))
	for _, pair := range p {
		values[pair.Key] = pair.Value
	}
	return values
}

// Restored reports whether Velero made the object, which drops its owner references.
func (o *Object) Restored() bool { return o.Labels.Has("velero.io/restore-name") }

// KindOf returns the kind of an object in a report.
func KindOf(o report.Object) schema.GroupKind {
	return OwnerRef{APIVersion: o.APIVersion, Kind: o.Kind}.GroupKind()
}
