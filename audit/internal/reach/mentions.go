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
	// anywhere holds the namespaced objects that no cluster-scoped one has mentioned yet.
	anywhere map[graph.Token][]*graph.Object
}

type named struct {
	name   graph.Token
	object *graph.Object
}

func indexNames(s *graph.Snapshot) *nameIndex {
	index := &nameIndex{in: map[string][]named{}, namespaces: map[graph.Token]string{}, anywhere: map[graph.Token][]*graph.Object{}}
	for _, o := range s.Objects() {
		if o.Runs() {
			continue
		}
		name := graph.TokenOf(o.Name)
		index.in[o.Namespace] = append(index.in[o.Namespace], named{name, o})
		if o.Namespace != "" {
			index.anywhere[name] = append(index.anywhere[name], o)
		}
	}
	for namespace, objects := range index.in {
		slices.SortStableFunc(objects, func(a, b named) int { return cmp.Compare(a.name, b.name) })
		if namespace != "" {
			index.namespaces[graph.TokenOf(namespace)] = namespace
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

// followMentions reaches what the object names in free text: in its own namespace, in one that it also names, or cluster-wide.
// Unless isUse is set, that is only noted.
func (t *Trace) followMentions(o *graph.Object, isUse bool) {
	if len(o.Mentions) == 0 {
		return
	}
	nearby := func(target *graph.Object) { t.mention(target, o, isUse && t.usedByName(target)) }
	t.names.among("", o.Mentions, nearby)
	if o.Namespace != "" {
		t.names.among(o.Namespace, o.Mentions, nearby)
	}
	for _, word := range o.Mentions {
		if namespace, found := t.names.namespaces[word]; found && namespace != o.Namespace {
			t.names.among(namespace, o.Mentions, nearby)
		}
	}
	if o.Namespace != "" {
		return
	}
	// A cluster-scoped object often leaves the namespace of its settings and keys to its controller.
	for _, word := range o.Mentions {
		for _, target := range t.names.anywhere[word] {
			t.mention(target, o, target.Is(graph.Secret, graph.ConfigMap, graph.Claim))
		}
		delete(t.names.anywhere, word)
	}
}

func (t *Trace) mention(target, by *graph.Object, isUse bool) {
	switch {
	case target == by:
	case isUse:
		t.reach(target, by, "mentions its name")
	case t.mentioned[target] == nil:
		t.mentioned[target] = by
	}
}

// usedByName reports whether a program could use the object by knowing its name. Other objects work through what they
// select or serve, and a word that happens to match must not hide one that serves nothing.
func (t *Trace) usedByName(o *graph.Object) bool {
	if service := graph.DetailOf[graph.Selecting](o); service != nil {
		return o.Is(graph.Service) && !service.LoadBalancer
	}
	if o.Is(graph.Role, graph.ClusterRole) {
		return !t.access.bound[o]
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
