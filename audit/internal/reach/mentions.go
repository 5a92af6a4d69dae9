package reach

import (
	"cmp"
	"slices"

	"auditor/audit/internal/graph"
)

// nameIndex finds objects by the hash of their name.
type nameIndex struct {
	// in holds the objects of each namespace ("" for the cluster-scoped ones), sorted by hash.
	in         map[string][]named
	namespaces map[graph.Token]string
	// anywhere holds the namespaced objects, and saidEverywhere the names that a cluster-scoped object has mentioned.
	anywhere       map[graph.Token][]*graph.Object
	saidEverywhere map[graph.Token]bool
	// sieve has a bit set for the hash of each name, and of each namespace's. Most words are no name, and end there.
	sieve []uint64
}

const sieveBits = 1 << 20

func (x *nameIndex) admit(name graph.Token) { x.sieve[name%sieveBits/64] |= 1 << (name % 64) }

// sift returns the words that may be names, in their order.
func (x *nameIndex) sift(words []graph.Token) (names []graph.Token) {
	for _, word := range words {
		if x.sieve[word%sieveBits/64]&(1<<(word%64)) != 0 {
			names = append(names, word)
		}
	}
	return names
}

type named struct {
	name   graph.Token
	object *graph.Object
}

func indexNames(s *graph.Snapshot) *nameIndex {
	index := &nameIndex{
		in: map[string][]named{}, namespaces: map[graph.Token]string{},
		anywhere: map[graph.Token][]*graph.Object{}, saidEverywhere: map[graph.Token]bool{}, sieve: make([]uint64, sieveBits/64),
	}
	for _, o := range s.Objects() {
		if o.Runs() {
			continue
		}
		name := graph.TokenOf(o.Name)
		index.admit(name)
		index.in[o.Namespace] = append(index.in[o.Namespace], named{name, o})
		if o.Namespace != "" {
			index.anywhere[name] = append(index.anywhere[name], o)
		}
	}
	for namespace, objects := range index.in {
		slices.SortStableFunc(objects, func(a, b named) int { return cmp.Compare(a.name, b.name) })
		if namespace != "" {
			index.namespaces[graph.TokenOf(namespace)] = namespace
			index.admit(graph.TokenOf(namespace))
		}
	}
	return index
}

// among calls visit for each object of the namespace whose name is one of the sorted words.
func (x *nameIndex) among(namespace string, words []graph.Token, visit func(*graph.Object)) {
	objects := x.in[namespace]
	if len(objects) < len(words) {
		for _, entry := range objects {
			if _, found := slices.BinarySearch(words, entry.name); found {
				visit(entry.object)
			}
		}
		return
	}
	for _, word := range words {
		i, _ := slices.BinarySearchFunc(objects, word, func(entry named, word graph.Token) int { return cmp.Compare(entry.name, word) })
		for ; i < len(objects) && objects[i].name == word; i++ {
			visit(objects[i].object)
		}
	}
}

// amongMany is [nameIndex.among] for several namespaces. For an object that names very many, it goes by its words instead.
func (x *nameIndex) amongMany(namespaces []string, words []graph.Token, visit func(*graph.Object)) {
	const few = 8
	if len(namespaces) <= few {
		for _, namespace := range namespaces {
			x.among(namespace, words, visit)
		}
		return
	}
	slices.Sort(namespaces)
	for _, word := range words {
		for _, o := range x.anywhere[word] {
			if _, named := slices.BinarySearch(namespaces, o.Namespace); named {
				visit(o)
			}
		}
	}
}

// followMentions reaches what the object names in free text: in its own namespace, in one that it also names, or cluster-wide.
// Unless isUse is set, that is only noted.
func (t *Trace) followMentions(o *graph.Object, isUse bool) {
	words := t.names.sift(o.Mentions)
	if len(words) == 0 {
		return
	}
	nearby := func(target *graph.Object) { t.mention(target, o, isUse && t.usedByName(target, o)) }
	t.names.among("", words, nearby)
	if o.Namespace != "" {
		t.names.among(o.Namespace, words, nearby)
	}
	places := words
	if user := t.needed[o].from; user != nil && o.Is(graph.ConfigMap) { // A flag may give the namespace, and a setting the name.
		places = slices.Concat(places, t.names.sift(user.Mentions))
	}
	var others []string
	for _, word := range places {
		if namespace, found := t.names.namespaces[word]; found && namespace != o.Namespace {
			others = append(others, namespace)
		}
	}
	t.names.amongMany(others, words, nearby)
	if o.Namespace != "" {
		return
	}
	// A cluster-scoped object often leaves the namespace of its settings and keys to its controller.
	for _, word := range words {
		if objects := t.names.anywhere[word]; len(objects) > 0 && !t.names.saidEverywhere[word] {
			t.names.saidEverywhere[word] = true
			for _, target := range objects {
				t.mention(target, o, target.Is(graph.Secret, graph.ConfigMap, graph.Claim))
			}
		}
	}
}

func (t *Trace) mention(target, by *graph.Object, isUse bool) {
	switch run := t.runOf(by); {
	case target == by:
	case run != nil && run == t.runOf(target): // A run's parts repeat its name, and it theirs.
	case isUse:
		t.reach(target, by, "mentions its name")
	case t.mentioned[target] == nil:
		t.mentioned[target] = by
	}
}

// usedByName reports whether a program could use the object by knowing its name. Other objects work through what they
// select or serve, and a word that happens to match must not hide one that serves nothing.
func (t *Trace) usedByName(o, by *graph.Object) bool {
	if o.FinishedRun() || o.Is(graph.Pod) && t.runOf(o) != nil { // Nothing can use what has ended.
		return false
	}
	if service := graph.DetailOf[graph.Selecting](o); service != nil {
		return o.Is(graph.Service) && !service.LoadBalancer
	}
	if o.Is(graph.Role, graph.ClusterRole) {
		return !t.access.bound[o] || by.Runs() && t.operators.of(o) == nil
	}
	if o.Is(graph.Ingress) || serves(o) {
		return !by.Resource.Builtin // As a Rollout names the Ingress that it steers.
	}
	return !o.Is(
		graph.RoleBinding,
		graph.ClusterRoleBinding,
		graph.MutatingWebhooks,
		graph.ValidatingWebhooks,
		graph.APIService,
		graph.Autoscaler,
	) &&
		t.operators.of(o) == nil
}
