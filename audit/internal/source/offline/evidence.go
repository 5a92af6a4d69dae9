package offline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/dump"
)

// kindIn is a kind in a namespace. The namespace is empty for a cluster-scoped kind.
type kindIn struct {
	resource  *graph.Resource
	namespace string
}

// landmarks names the objects that every cluster has, or for a namespaced kind, every namespace.
// Objects that came without them were picked, and not listed.
var landmarks = map[schema.GroupKind][]string{
	graph.ServiceAccount: {"default"},
	graph.ConfigMap:      {"kube-root-ca.crt"},
	graph.Namespace:      permanentNamespaces,
	graph.ClusterRole:    {"cluster-admin"},
}

func hasLandmarks(r *graph.Resource, namespace string) bool {
	return !slices.ContainsFunc(landmarks[r.GroupKind], func(name string) bool { return r.Get(namespace, name) == nil })
}

// evidence is what shows that a dump has every object of a kind in a namespace.
type evidence struct {
	*graph.Builder
	// listed holds what a list vouches for, and filled what only its objects do.
	listed, filled map[kindIn]bool
	// namespaces holds those that the dump has, or has objects in.
	namespaces map[string]bool
}

func gather(s *graph.Builder, entries []entry, survey *dump.Survey) *evidence {
	e := &evidence{Builder: s, listed: map[kindIn]bool{}, filled: map[kindIn]bool{}, namespaces: map[string]bool{}}
	for namespace := range s.Each(graph.Namespace) {
		e.namespaces[namespace.Name] = true
	}
	contents := contentsByFile(entries)
	for _, held := range contents {
		for at := range held {
			e.namespaces[at.namespace] = true
		}
	}
	delete(e.namespaces, "")
	byName := resourcesByName(s.Snapshot)
	for _, file := range survey.Files {
		switch {
		case file.Damage != nil:
		case file.Slot.Whole:
			e.addSlot(file, byName[file.Slot.Resource], contents[file])
		case file.Collector == "" || file.Collector == dump.Velero:
			e.addEmptyLists(file, contents[file])
			for at := range contents[file] {
				if hasLandmarks(at.resource, at.namespace) && (file.Collector == "" || e.backedUpInFull(at)) {
					e.filled[at] = true
				}
			}
		}
	}
	return e
}

// contentsByFile returns what each file has objects of. The value is false where one of them could not be read.
func contentsByFile(entries []entry) map[*dump.File]map[kindIn]bool {
	contents := map[*dump.File]map[kindIn]bool{}
	for _, e := range entries {
		if contents[e.file] == nil {
			contents[e.file] = map[kindIn]bool{}
		}
		at := kindIn{e.Resource, e.Namespace}
		if _, seen := contents[e.file][at]; !seen || e.fault != nil {
			contents[e.file][at] = e.fault == nil
		}
	}
	return contents
}

func resourcesByName(s *graph.Snapshot) map[string]*graph.Resource {
	byName := map[string]*graph.Resource{}
	for _, r := range s.Resources() {
		byName[r.Name()] = r
	}
	return byName
}

// addSlot takes a file in which a known collector lists a kind. r is nil if the file's path names no kind that is known.
func (e *evidence) addSlot(file *dump.File, r *graph.Resource, contents map[kindIn]bool) {
	switch {
	case r == nil || r.Namespaced != (file.Slot.Namespace != ""):
	case slices.Contains(slices.Collect(maps.Values(contents)), false):
	case r.GroupKind == graph.Namespace && file.Lists == 0: // The collector was given the namespaces to take.
	default:
		e.listed[kindIn{r, file.Slot.Namespace}] = true
	}
}

// backedUpInFull reports whether Velero took a kind without a label selector, and not just for the sake of other objects.
func (e *evidence) backedUpInFull(at kindIn) bool {
	if at.resource.Namespaced {
		return hasLandmarks(e.Resource(graph.ServiceAccount), at.namespace)
	}
	return at.resource.GroupKind != graph.Namespace && hasLandmarks(e.Resource(graph.ClusterRole), "")
}

// addEmptyLists takes each empty typed list to say "none" for the namespace in the file's path, or else for those in the file.
func (e *evidence) addEmptyLists(file *dump.File, contents map[kindIn]bool) {
	if len(file.EmptyLists) == 0 {
		return
	}
	inFile := map[string]bool{}
	for at := range contents {
		inFile[at.namespace] = true
	}
	delete(inFile, "")
	empty := map[*graph.Resource]int{}
	for _, kind := range file.EmptyLists {
		if current, _ := graph.Successor(kind.GroupKind()); e.Resource(current) != nil {
			empty[e.Resource(current)]++
		}
	}
	for r, lists := range empty {
		lacking := slices.DeleteFunc(slices.Collect(maps.Keys(inFile)), func(namespace string) bool { return contents[kindIn{r, namespace}] })
		switch inPath := e.pathNamespace(file.Path, r); {
		case !r.Namespaced:
			lacking = []string{""}
		case inPath != "" && len(inFile) == 0:
			lacking = []string{inPath}
		case len(lacking) < len(inFile) && len(lacking) > lists: // It was listed by namespace, and not in each.
			lacking = nil
		case inFile[inPath]:
			lacking = []string{inPath}
		}
		for _, namespace := range lacking {
			e.listed[kindIn{r, namespace}] = true
		}
	}
}

// pathNamespace returns the one namespace that the end of a path names, as in "shop/jobs.json" and "jobs/shop.json".
func (e *evidence) pathNamespace(file string, r *graph.Resource) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	named := slices.DeleteFunc(slices.Compact([]string{path.Base(path.Dir(file)), stem}), func(part string) bool {
		return !e.namespaces[part] || r.Spelling().Answers(strings.ReplaceAll(part, "-", ""))
	})
	if len(named) != 1 {
		return ""
	}
	return named[0]
}

func (e *evidence) covers(at kindIn) bool { return e.listed[at] || e.filled[at] }

// apply makes each kind unknown wherever nothing covers it.
func (e *evidence) apply() {
	covered := map[*graph.Resource][]string{}
	for _, held := range []map[kindIn]bool{e.listed, e.filled} {
		for at := range held {
			covered[at.resource] = append(covered[at.resource], at.namespace)
		}
	}
	allNamespaces := e.covers(kindIn{resource: e.Resource(graph.Namespace)})
	for _, r := range e.Resources() {
		unknown := graph.Failure{Cause: partlyInDump, Quiet: true}
		if r.Empty() {
			unknown.Cause = graph.NotInDump
		}
		switch {
		case !r.Listed(""), !r.Namespaced && len(covered[r]) > 0:
		case len(covered[r]) > 0 && allNamespaces: // A namespace that does not exist has nothing in it.
			for namespace := range e.namespaces {
				if !e.covers(kindIn{r, namespace}) {
					e.Fail(r, namespace, unknown)
				}
			}
		default:
			e.Fail(r, "", unknown)
			for _, namespace := range covered[r] {
				e.Cover(r, namespace)
			}
		}
	}
}
