package dump

import (
	"cmp"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/kinds"
)

// Collector names what a tool that takes only part of a cluster makes.
type Collector string

// The layouts that are known.
const (
	MustGather   Collector = "a must-gather"
	Troubleshoot Collector = "a troubleshoot.sh bundle"
	Insights     Collector = "an Insights archive"
	Velero       Collector = "a Velero backup"
)

// Slot is what a collector keeps at a path.
type Slot struct {
	// Resource is "plural.group". It is empty if the path says nothing.
	Resource  string
	Namespace string
	// Whole is set if the file has every object of the kind in the namespace, or of a cluster-scoped kind.
	Whole bool

	collector Collector
	// kind is given to objects that lack one. It is set for a built-in kind, whose path also identifies the collector.
	kind schema.GroupVersionKind
	// errors is set for the file in which the collector says why it could not list the kind.
	errors bool
}

// pathForm is a form of path. Its groups are named kind, group and namespace.
type pathForm struct {
	collector     Collector
	path          *regexp.Regexp
	whole, errors bool
}

// pathEnd compiles the end of a path, in which {name} stands for a named part.
func pathEnd(form string) *regexp.Regexp {
	form = strings.NewReplacer(
		"{kind}", `(?P<kind>[-a-z0-9.]+)`, "{group}", `(?P<group>[-a-z0-9.]+)`,
		"{namespace}", `(?P<namespace>[-a-z0-9]+)`, "{name}", `[^/]+`,
	).Replace(form)
	return regexp.MustCompile(`/` + form + `$`)
}

// layouts is in order: the first match counts.
var layouts = []pathForm{
	{collector: MustGather, path: pathEnd(`namespaces/{namespace}/pods/{name}/{name}\.yaml`)},
	{collector: MustGather, path: pathEnd(`(?:namespaces/{namespace}|cluster-scoped-resources)/{group}/{kind}\.yaml`), whole: true},
	{collector: MustGather, path: pathEnd(`(?:namespaces/{namespace}|cluster-scoped-resources)/{group}/{kind}/{name}\.yaml`)},

	{collector: Troubleshoot, path: pathEnd(`cluster-resources/(?:custom-resources/)?{kind}-errors\.json`), errors: true},
	{collector: Troubleshoot, path: pathEnd(`cluster-resources/custom-resources/{kind}(?:/{namespace})?\.(?:json|yaml)`), whole: true},
	{collector: Troubleshoot, path: pathEnd(`cluster-resources/{kind}(?:/{namespace})?\.json`), whole: true},

	{collector: Insights, path: pathEnd(`config/(?P<kind>pod|pdbs)/{namespace}/{name}\.json`)},
	{collector: Insights, path: pathEnd(`config/(?:storage/)?(?P<kind>node|crd|persistentvolumes|storageclasses|clusterrolebinding|` +
		`(?:mutating|validating)webhookconfigurations)/{name}\.json`)},
	{collector: Insights, path: pathEnd(`cluster-scoped-resources/{group}/{kind}/{name}\.json`)},
	{collector: Insights, path: pathEnd(`conditional/namespaces/{namespace}/(?P<kind>pods)/{name}/{name}\.json`)},

	{collector: Velero, path: pathEnd(`{kind}/(?:v\d[a-z0-9]*(?:-preferredversion)?/)?(?:namespaces/{namespace}|cluster)/{name}\.json`)},

	// `kubectl cluster-info dump`, whose older releases leave the kinds out. Anyone's script may use these names.
	{path: pathEnd(`(?P<kind>nodes|events|replication-controllers|services|daemonsets|deployments|replicasets|pods)\.json`)},
}

// insightsMark matches files that every Insights archive has.
var insightsMark = pathEnd(`(?:insights-operator/gathers|config/clusteroperator/{name})\.json`)

// slotOf reads a path. mark is the collector that the path gives away, if any.
func slotOf(path string) (slot Slot, mark Collector) {
	path = "/" + path
	if insightsMark.MatchString(path) {
		return Slot{}, Insights
	}
	for _, l := range layouts {
		match := l.path.FindStringSubmatch(path)
		if match == nil {
			continue
		}
		part := func(name string) string {
			if i := l.path.SubexpIndex(name); i > 0 {
				return match[i]
			}
			return ""
		}
		slot = Slot{Namespace: part("namespace"), Whole: l.whole, collector: l.collector, errors: l.errors}
		if kind, builtin := builtinKind(part("kind"), part("group")); builtin {
			slot.Resource = kind.Resource()
			slot.kind = schema.GroupVersionKind{Group: kind.Group, Version: kind.Versions[0], Kind: kind.Kind}
			return slot, l.collector
		}
		if slot.Resource = strings.TrimSuffix(part("kind")+"."+part("group"), "."); strings.Contains(slot.Resource, ".") {
			return slot, ""
		}
		break
	}
	return Slot{}, ""
}

// builtinKind finds a kind as collectors spell it: as kubectl does, with dashes between words, or with "s" after a short name.
func builtinKind(name, group string) (kinds.Kind, bool) {
	name = strings.ReplaceAll(name, "-", "")
	for _, spelling := range []string{name, strings.TrimSuffix(name, "s")} {
		for _, kind := range kinds.Builtin() {
			if kind.Answers(spelling) && (group == "" || group == cmp.Or(kind.Group, "core")) {
				return kind, true
			}
		}
	}
	return kinds.Kind{}, false
}
