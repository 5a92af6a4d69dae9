package offline

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/kinds"
)

// catalog stands in for discovery. It has Kubernetes' own kinds, the dump's CRDs, and whatever else has objects.
type catalog struct {
	resources map[schema.GroupKind]*graph.Resource
	objects   map[*graph.Resource][]*graph.Object
	// seen holds the versions at which each kind's objects were written. Decoders read the resources meanwhile.
	seen map[*graph.Resource][]string
}

// readOnly holds well-known kinds that can be listed but that the collector does not track. A dump cannot show that.
var readOnly = []schema.GroupKind{
	{Group: "packages.operators.coreos.com", Kind: "PackageManifest"},
	{Group: "image.openshift.io", Kind: "ImageStreamTag"},
	{Group: "image.openshift.io", Kind: "ImageTag"},
	{Group: "quota.openshift.io", Kind: "AppliedClusterResourceQuota"},
}

func newCatalog() *catalog {
	c := &catalog{resources: map[schema.GroupKind]*graph.Resource{}, objects: map[*graph.Resource][]*graph.Object{}, seen: map[*graph.Resource][]string{}}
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
	r := c.resources[kind.GroupKind()]
	if r == nil {
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		r = &graph.Resource{GroupKind: kind.GroupKind(), Plural: plural.Resource, AnyVersion: true, Namespaced: true, Builtin: graph.BuiltinGroup(kind.Group)}
		r.Virtual = kind.Group == "authorization.openshift.io" || slices.Contains(readOnly, r.GroupKind)
		c.resources[r.GroupKind] = r
	}
	if kind.Version != "" && !slices.Contains(c.seen[r], kind.Version) {
		c.seen[r] = append(c.seen[r], kind.Version)
	}
	return r
}

func (c *catalog) snapshot(complete bool) *graph.Snapshot {
	for _, crd := range c.objects[c.resources[graph.CRD]] {
		if d := graph.DetailOf[graph.Definition](crd); d.Defines.Kind != "" && (!d.Pending || c.resources[d.Defines] == nil) {
			r := c.resource(d.Defines.WithVersion(""))
			r.Plural, r.ShortNames, r.Versions, r.Namespaced, r.AnyVersion = d.Plural, d.ShortNames, slices.Clone(d.Served), d.Namespaced, false
		}
	}
	c.addAggregated()
	s := graph.NewSnapshot()
	s.Partial = !complete
	total := 0
	for _, objects := range c.objects {
		total += len(objects)
	}
	s.Expect(total)
	for _, r := range c.resources {
		objects := c.objects[r]
		for _, version := range c.seen[r] {
			if !slices.Contains(r.Versions, version) {
				r.Versions = append(r.Versions, version)
			}
		}
		if r.AnyVersion && len(objects) > 0 {
			r.Namespaced = slices.ContainsFunc(objects, func(o *graph.Object) bool { return o.Namespace != "" })
		}
		place(objects, r.Namespaced)
		switch s.Add(r); {
		case len(r.Versions) == 0:
			r.Virtual = true
			s.Fail(r, "", graph.Failure{Cause: graph.NotServed, Quiet: true})
		case len(objects) == 0 && !complete || graph.Ignored(r.GroupKind):
			s.Fail(r, "", graph.Failure{Cause: graph.NotInDump, Quiet: true})
		default:
			s.Put(r, graph.Scope{}, objects)
		}
	}
	s.Discovered(unavailable(s))
	return s
}

// addAggregated adds the kinds that owner references name and an APIService serves, though the dump has none of them.
func (c *catalog) addAggregated() {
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
				if !served[ref.APIVersion] {
					continue
				}
				if r := c.resource(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)); r.AnyVersion && o.Namespace == "" {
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
