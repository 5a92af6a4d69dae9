package decode

import (
	"hash/maphash"
	"slices"
	"strings"
	"unique"
	"unsafe"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/graph"
)

// interner lets records share equal parts, as the Pods of one ReplicaSet do. Lists come sorted by name, so
// siblings are close together and small caches find most of them.
type interner struct {
	texts        cache[string]
	pairLists    listCache[graph.Pair]
	ownerLists   listCache[graph.OwnerRef]
	useLists     listCache[graph.Use]
	tokenLists   listCache[graph.Token]
	managerLists listCache[graph.Manager]
	traitSets    cache[*graph.Traits]
	fields       cache[unique.Handle[graph.Field]]
	keys         cache[keyAbout]
	lastClues    *graph.Clues
	lastLeads    []lead
	containers   containerRecord
	// settings is a buffer.
	settings []setting
}

const cacheSize = 1024

// hashedItems is how many of a list's items are enough to tell it from most others.
const hashedItems = 16

var seed = maphash.MakeSeed()

type cache[T any] [cacheSize]T

type listCache[T comparable] cache[[]T]

// slot returns where an equal list would be cached, and whether one is.
func (c *listCache[T]) slot(list []T) (*[]T, bool) {
	var hash uint64
	for _, item := range list[:min(len(list), hashedItems)] {
		hash = hash*31 + maphash.Comparable(seed, item)
	}
	slot := &c[hash%cacheSize]
	return slot, slices.Equal(*slot, list)
}

// share returns an equal list that the caller does not own.
func (c *listCache[T]) share(list []T) []T {
	if len(list) == 0 {
		return nil
	}
	slot, cached := c.slot(list)
	if !cached {
		*slot = slices.Clone(list)
	}
	return *slot
}

func (i *interner) text(s string) string {
	slot := &i.texts[maphash.String(seed, s)%cacheSize]
	if *slot != s {
		*slot = s
	}
	return *slot
}

// cachedText converts bytes to a string, and allocates only if the cache lacks it.
func cachedText(texts *cache[string], text []byte) string {
	slot := &texts[maphash.Bytes(seed, text)%cacheSize]
	if *slot != string(text) {
		*slot = string(text)
	}
	return *slot
}

func (i *interner) pairs(values map[string]string) graph.Pairs {
	pairs := make(graph.Pairs, 0, 16)
	for key, value := range values {
		pairs = append(pairs, graph.Pair{Key: key, Value: value})
	}
	slices.SortFunc(pairs, func(a, b graph.Pair) int { return strings.Compare(a.Key, b.Key) })
	return i.sorted(pairs)
}

// sorted is [interner.pairs] for a list that is in order.
func (i *interner) sorted(pairs graph.Pairs) graph.Pairs {
	if len(pairs) == 0 {
		return nil
	}
	slot, cached := i.pairLists.slot(pairs)
	if !cached {
		*slot = make(graph.Pairs, len(pairs))
		for n, pair := range pairs {
			(*slot)[n] = graph.Pair{Key: i.text(pair.Key), Value: i.text(pair.Value)}
		}
	}
	return *slot
}

func (i *interner) owners(refs []metav1.OwnerReference) []graph.OwnerRef {
	owners := make([]graph.OwnerRef, 0, 2)
	for _, ref := range refs {
		owners = append(owners, graph.OwnerRef{
			APIVersion: i.text(ref.APIVersion), Kind: i.text(ref.Kind), Name: ref.Name, UID: string(ref.UID),
			Controller: ptr.Deref(ref.Controller, false), Blocking: ptr.Deref(ref.BlockOwnerDeletion, false),
		})
	}
	return i.ownerLists.share(owners)
}

func (i *interner) uses(uses []graph.Use) []graph.Use { return i.useLists.share(uses) }

func (i *interner) tokens(tokens []graph.Token) []graph.Token { return i.tokenLists.share(tokens) }

// clues returns nil for none, and the previous object's if they are the same. The leads must be sorted by field.
func (i *interner) clues(c graph.Clues, leads []lead) *graph.Clues {
	if len(c.Picks)+len(leads)+len(c.Labels) == 0 && c.Trouble == nil {
		return nil
	}
	last := i.lastClues
	if last == nil || last.Trouble != c.Trouble ||
		!slices.Equal(last.Picks, c.Picks) || !slices.Equal(i.lastLeads, leads) || !slices.Equal(last.Labels, c.Labels) {
		i.lastLeads = append(i.lastLeads[:0], leads...)
		i.lastClues = &graph.Clues{
			Picks: append([]graph.Pick(nil), c.Picks...), Fields: byField(leads), Labels: i.tokens(c.Labels), Trouble: c.Trouble,
		}
	}
	return i.lastClues
}

// field is [unique.Make], which is slow for the many values that a list has in one field.
func (i *interner) field(field graph.Field) unique.Handle[graph.Field] {
	slot := &i.fields[maphash.String(seed, field.Path)%cacheSize]
	if *slot == (unique.Handle[graph.Field]{}) || slot.Value() != field {
		*slot = unique.Make(field)
	}
	return *slot
}

// traits returns an equal set that the caller does not own. Its lists are shared already, so their addresses tell.
func (i *interner) traits(traits *graph.Traits) *graph.Traits {
	if traits.Deletion != nil || len(traits.Finalizers) > 0 {
		return new(*traits)
	}
	key := keyOf(traits)
	slot := &i.traitSets[maphash.Comparable(seed, key)%cacheSize]
	if *slot == nil || keyOf(*slot) != key {
		*slot = new(*traits)
	}
	return *slot
}

type traitsKey struct {
	labels, annotations    *graph.Pair
	owners                 *graph.OwnerRef
	mentions               *graph.Token
	managers               *graph.Manager
	generated, lastApplied bool
}

func keyOf(t *graph.Traits) traitsKey {
	return traitsKey{
		address(t.Labels), address(t.Annotations), address(t.Owners), address(t.Mentions), address(t.Managers), t.Generated, t.LastApplied,
	}
}

func address[T any](list []T) *T {
	if len(list) == 0 {
		return nil
	}
	return &list[0]
}

type keyAbout struct {
	key   string
	about graph.About
}

// aboutKey is [aboutName] for a field's key, which each item of a list repeats.
func (i *interner) aboutKey(key string) graph.About {
	slot := &i.keys[maphash.String(seed, key)%cacheSize]
	if slot.key != key {
		*slot = keyAbout{strings.Clone(key), aboutName(key)}
	}
	return slot.about
}

// borrow returns the bytes as a string that is valid only while they are. Whatever is kept of it must be copied.
func borrow(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
