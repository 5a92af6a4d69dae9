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
	// settings holds the ConfigMaps, Secrets and claims of all namespaces, and others the rest of the namespaced objects.
	settings, others map[graph.Token][]*graph.Object
	// lent holds for a ConfigMap the other namespaces that its users name. A flag may give the namespace, and a setting the name.
	lent map[*graph.Object][]string
	// namedBy and stored hold what [nameIndex.settingsBehind] has worked out.
	namedBy map[*graph.Object][]string
	stored  map[storedName][]*graph.Object
	// sieve has each name, and each namespace's.
	sieve sieve
}

type named struct {
	name   graph.Token
	object *graph.Object
}

func (s *Survey) indexNames() *nameIndex {
	x := &nameIndex{
		in: map[string][]named{}, namespaces: map[graph.Token]string{},
		settings: map[graph.Token][]*graph.Object{}, others: map[graph.Token][]*graph.Object{}, lent: map[*graph.Object][]string{},
		namedBy: map[*graph.Object][]string{}, stored: map[storedName][]*graph.Object{},
	}
	for _, o := range s.seen.Objects() {
		if o.Runs() && o.MadeByWorkload() { // These are most of a cluster, and their names are generated.
			continue
		}
		name := graph.TokenOf(o.Name)
		x.sieve.add(name)
		x.in[o.Namespace] = append(x.in[o.Namespace], named{name, o})
		if o.Is(graph.Secret, graph.ConfigMap, graph.Claim) {
			x.settings[name] = append(x.settings[name], o)
		} else if o.Namespace != "" {
			x.others[name] = append(x.others[name], o)
		}
	}
	for namespace, objects := range x.in {
		slices.SortStableFunc(objects, func(a, b named) int { return cmp.Compare(a.name, b.name) })
		if namespace != "" {
			x.namespaces[graph.TokenOf(namespace)] = namespace
			x.sieve.add(graph.TokenOf(namespace))
		}
	}
	var previous *graph.Object
	for _, o := range s.seen.Objects() {
		if o.Body != nil && (previous == nil || !alike(previous, o)) {
			s.lendNamespaces(x, o)
		}
		previous = o
	}
	return x
}

func (s *Survey) lendNamespaces(x *nameIndex, user *graph.Object) {
	words := x.sieve.sift(user.Mentions)
	namespaces := x.namespacesIn(words, user.Namespace)
	if len(namespaces) == 0 {
		return
	}
	lend := func(o *graph.Object) {
		if o != nil && o != user && o.Is(graph.ConfigMap) {
			x.lent[o] = append(x.lent[o], namespaces...)
		}
	}
	for _, use := range user.Body.Uses {
		lend(s.seen.Get(use.Kind, use.Namespace, use.Name))
	}
	x.among(user.Namespace, words, lend)
	x.amongMany(namespaces, words, lend)
}

// namespacesIn returns the namespaces, other than home, whose names are among the words.
func (x *nameIndex) namespacesIn(words []graph.Token, home string) (namespaces []string) {
	for _, word := range words {
		if namespace, found := x.namespaces[word]; found && namespace != home {
			namespaces = append(namespaces, namespace)
		}
	}
	return namespaces
}

// among calls visit for each object of the namespace whose name is one of the sorted words.
func (x *nameIndex) among(namespace string, words []graph.Token, visit func(*graph.Object)) {
	if len(words) == 1 && !x.sieve.mayHave(words[0]) {
		return
	}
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
	slices.Sort(namespaces)
	x.amongSorted(slices.Compact(namespaces), words, visit)
}

func (x *nameIndex) amongSorted(namespaces []string, words []graph.Token, visit func(*graph.Object)) {
	const few = 8
	if len(namespaces) <= few {
		for _, namespace := range namespaces {
			x.among(namespace, words, visit)
		}
		return
	}
	for _, word := range words {
		for _, o := range slices.Concat(x.settings[word], x.others[word]) {
			if _, named := slices.BinarySearch(namespaces, o.Namespace); named {
				visit(o)
			}
		}
	}
}

// storedName is a name in the namespaces that a resource, such as a store, names.
type storedName struct {
	store *graph.Object
	name  graph.Token
}

// settingsBehind returns the ConfigMaps and Secrets of a name in the namespaces that the store names. Many resources may
// name one store, so equal questions get the same slice.
func (x *nameIndex) settingsBehind(store *graph.Object, name graph.Token) []*graph.Object {
	namespaces, known := x.namedBy[store]
	if !known {
		namespaces = slices.Sorted(slices.Values(x.namespacesIn(store.Mentions, "")))
		x.namedBy[store] = namespaces
	}
	if len(namespaces) == 0 || len(x.settings[name]) == 0 {
		return nil
	}
	settings, known := x.stored[storedName{store, name}]
	if !known {
		x.amongSorted(namespaces, []graph.Token{name}, func(o *graph.Object) {
			if o.Is(graph.Secret, graph.ConfigMap) {
				settings = append(settings, o)
			}
		})
		x.stored[storedName{store, name}] = settings
	}
	return settings
}

// mentionEdges visits what the object names in free text: in its own namespace, in one that it also names, or cluster-wide.
func (s *Survey) mentionEdges(o *graph.Object, visit visitor) {
	x := s.names()
	words := x.sieve.sift(o.Mentions)
	if len(words) == 0 {
		return
	}
	use, chance := Edge{From: o, Kind: Mention, Via: "mentions its name"}, Edge{From: o, Kind: Coincidence, Via: "mentions its name"}
	run := s.runOf(o)
	// A run's parts repeat its name, and it theirs.
	ofRun := func(target *graph.Object) bool { return run != nil && run == s.runOf(target) }
	nearby := func(target *graph.Object) {
		switch {
		case ofRun(target):
		case s.usedByName(target, o):
			visit(use, []*graph.Object{target})
		default:
			visit(chance, []*graph.Object{target})
		}
		// A resource may give the name of a setting, and leave its namespace to another resource that it names, such as a store.
		if !o.Resource.Builtin && !target.Resource.Builtin && target != o && o.Namespace != "" {
			for _, word := range words {
				settings := x.settingsBehind(target, word)
				if run != nil {
					settings = slices.DeleteFunc(slices.Clone(settings), func(s *graph.Object) bool { return s.Namespace == o.Namespace })
				}
				visit(chance, settings)
			}
		}
	}
	x.among("", words, nearby)
	if o.Namespace != "" {
		x.among(o.Namespace, words, nearby)
	}
	x.amongMany(append(x.namespacesIn(words, o.Namespace), x.lent[o]...), words, nearby)
	if o.Namespace != "" {
		return
	}
	for _, word := range words { // A cluster-scoped object often leaves the namespace of its settings and keys to its controller.
		settings, others := x.settings[word], x.others[word]
		if run != nil {
			settings, others = slices.DeleteFunc(slices.Clone(settings), ofRun), slices.DeleteFunc(slices.Clone(others), ofRun)
		}
		visit(use, settings)
		visit(chance, others)
	}
}

// usedByName reports whether a program could use the object by knowing its name. Other objects work through what they
// select or serve, and a word that happens to match must not hide one that serves nothing.
func (s *Survey) usedByName(o, by *graph.Object) bool {
	switch service := graph.DetailOf[graph.Selecting](o); {
	case o.FinishedRun() || o.Is(graph.Pod) && s.runOf(o) != nil: // Nothing can use what has ended.
		return false
	case service != nil:
		return o.Is(graph.Service) && !service.LoadBalancer
	case o.Is(graph.Role, graph.ClusterRole):
		return !s.access().bound[o] || by.Runs() && s.operators().of(o) == nil
	case o.Is(graph.Ingress) || serves(o):
		return !by.Resource.Builtin // As a Rollout names the Ingress that it steers.
	}
	return s.operators().of(o) == nil &&
		!o.Is(graph.RoleBinding, graph.ClusterRoleBinding, graph.MutatingWebhooks, graph.ValidatingWebhooks, graph.APIService, graph.Autoscaler)
}
