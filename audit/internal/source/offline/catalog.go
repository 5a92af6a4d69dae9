package offline

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/kinds"
	"auditor/audit/internal/source/dump"
)

// catalog stands in for discovery. It has Kubernetes' own kinds, the dump's CRDs, and whatever else has objects.
type catalog struct {
	resources map[schema.GroupKind]*graph.Resource
	objects   map[*graph.Resource][]*graph.Object
	// seen holds the versions at which each kind's objects were written. Decoders read the resources meanwhile.
	seen map[*graph.Resource][]string
	// extensions holds the API groups of the kinds that were written in the retired "extensions" group.
	extensions map[string]bool
}

// readOnly holds well-known kinds that can be listed but that the collector does not track. A dump cannot show that.
var readOnly = []schema.GroupKind{
	{Group: "packages.operators.coreos.com", Kind: "PackageManifest"},
	{Group: "image.openshift.io", Kind: "ImageStreamTag"},
	{Group: "image.openshift.io", Kind: "ImageTag"},
	{Group: "quota.openshift.io", Kind: "AppliedClusterResourceQuota"},
}

func newCatalog() *catalog {
	c := &catalog{
		resources: map[schema.GroupKind]*graph.Resource{}, objects: map[*graph.Resource][]*graph.Object{},
		seen: map[*graph.Resource][]string{}, extensions: map[string]bool{},
	}
	for _, builtin := range kinds.Builtin() {
		kind := schema.GroupKind{Group: builtin.Group, Kind: builtin.Kind}
		c.resources[kind] = &graph.Resource{
			GroupKind: kind, Plural: builtin.Plural, ShortNames: builtin.ShortNames, Versions: slices.Clone(builtin.Versions),
			Namespaced: builtin.Namespaced, Builtin: true, Virtual: graph.Ignored(kind),
		}
	}
	return c
}

// resource returns a kind's record. A new one is a guess until its definition is read.
func (c *catalog) resource(kind schema.GroupVersionKind) *graph.Resource {
	if successor, moved := graph.Successor(kind.GroupKind()); moved {
		c.extensions[successor.Group] = true
		return c.resources[successor]
	}
	r := c.resources[kind.GroupKind()]
	if r == nil {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		r = &graph.Resource{
			GroupKind:  kind.GroupKind(),
			Plural:     plural.Resource,
			AnyVersion: true,
			Namespaced: true,
			Builtin:    graph.BuiltinGroup(kind.Group),
		}
		r.Virtual = kind.Group == "authorization.openshift.io" || slices.Contains(readOnly, r.GroupKind)
		c.resources[r.GroupKind] = r
	}
	if kind.Version != "" && !slices.Contains(c.seen[r], kind.Version) {
		c.seen[r] = append(c.seen[r], kind.Version)
	}
	return r
}

func (c *catalog) snapshot(entries []entry, survey *dump.Survey, complete bool) *graph.Snapshot {
	for _, e := range entries {
		if e.fault == nil {
			c.objects[e.Resource] = append(c.objects[e.Resource], e.Object)
		}
	}
	c.define(survey)
	s := graph.NewBuilder()
	s.Expect(len(entries))
	s.Dump.Extensions = c.extensions
	for _, r := range c.resources { // All come first, since an object's references are placed as it is put.
		s.Add(r)
	}
	for _, r := range c.resources {
		switch place(c.objects[r], r.Namespaced); {
		case len(r.Versions) == 0:
			r.Virtual = true
			s.Fail(r, "", graph.Failure{Cause: graph.NotServed, Quiet: true})
		case graph.Ignored(r.GroupKind):
			s.Fail(r, "", graph.Failure{Cause: graph.NotInDump, Quiet: true})
		default:
			s.Put(r, graph.Scope{}, c.objects[r])
		}
	}
	s.Discovered(unavailable(s.Snapshot))
	cover(s, entries, survey, complete)
	return s.Snapshot
}

// define settles each kind's names, scope and versions.
func (c *catalog) define(survey *dump.Survey) {
	for _, file := range survey.Files {
		for _, kind := range file.EmptyLists {
			if !graph.Ignored(kind.GroupKind()) {
				c.resource(kind)
			}
		}
	}
	for _, crd := range c.objects[c.resources[graph.CRD]] {
		if d := graph.DetailOf[graph.Definition](crd); d.Defines.Kind != "" && (!d.Pending || c.resources[d.Defines] == nil) {
			r := c.resource(d.Defines.WithVersion(""))
			r.Plural, r.ShortNames, r.Versions, r.Namespaced, r.AnyVersion = d.Plural, d.ShortNames, slices.Clone(d.Served), d.Namespaced, false
		}
	}
	c.addOwnerKinds()
	builtin := c.builtinVersions()
	for _, r := range c.resources {
		versions := c.seen[r]
		if r.Builtin && !r.AnyVersion {
			versions = builtin[r.Group]
		}
		for _, version := range versions {
			if !slices.Contains(r.Versions, version) {
				r.Versions = append(r.Versions, version)
			}
		}
		if objects := c.objects[r]; r.AnyVersion && len(objects) > 0 {
			r.Namespaced = slices.ContainsFunc(objects, func(o *graph.Object) bool { return o.Namespace != "" })
		}
	}
}

// builtinVersions returns, by group, the versions that the dump's objects or its APIServices show to have been served.
func (c *catalog) builtinVersions() map[string][]string {
	served := map[string][]string{}
	for r, versions := range c.seen {
		served[r.Group] = append(served[r.Group], versions...)
	}
	for _, api := range c.objects[c.resources[graph.APIService]] {
		version, group, _ := strings.Cut(api.Name, ".")
		served[group] = append(served[group], version)
	}
	for _, versions := range served {
		slices.Sort(versions)
	}
	return served
}

// addOwnerKinds adds the kinds that owner references name and an APIService serves, though the dump has none of them.
func (c *catalog) addOwnerKinds() {
	served := map[string]bool{}
	for _, api := range c.objects[c.resources[graph.APIService]] {
		// One with no Service stands for a CRD or a built-in group, and one that is down hid its objects from the dump.
		if version, group, _ := strings.Cut(api.Name, "."); len(api.Body.Uses) > 0 && len(graph.DetailOf[graph.Health](api).Problems) == 0 {
			served[group+"/"+version] = true
		}
	}
	for _, objects := range c.objects {
		for _, o := range objects {
			for _, ref := range o.Owners {
				if served[ref.APIVersion] {
					c.resource(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
				}
				if r := c.resources[ref.GroupKind()]; r != nil && r.AnyVersion && o.Namespace == "" {
					r.Namespaced = false // With no object to tell its scope, the reference is taken to be valid.
				}
			}
		}
	}
}

// place puts each object where `kubectl apply` would.
func place(objects []*graph.Object, namespaced bool) {
	for _, o := range objects {
		if !namespaced {
			o.Namespace = ""
		} else if o.Namespace == "" {
			o.Namespace = metav1.NamespaceDefault
		}
	}
}

// unavailable returns the API groups that were down when the dump was taken, and so are missing from it.
func unavailable(s *graph.Snapshot) map[string]string {
	failed := map[string]string{}
	for api := range s.Each(graph.APIService) {
		if len(graph.DetailOf[graph.Health](api).Problems) > 0 {
			_, group, _ := strings.Cut(api.Name, ".")
			failed[group] = graph.Unavailable(api.Name)
		}
	}
	return failed
}
