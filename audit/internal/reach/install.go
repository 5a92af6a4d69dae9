package reach

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
)

// installation identifies what was installed together, by Kubernetes' recommended labels.
type installation struct{ partOf, name, instance string }

func installationsOf(labels graph.Pairs) []installation {
	var installations []installation
	if partOf := labels.Get("app.kubernetes.io/part-of"); partOf != "" {
		installations = append(installations, installation{partOf: partOf})
	}
	if name := labels.Get("app.kubernetes.io/name"); name != "" {
		installations = append(installations, installation{name: name, instance: labels.Get("app.kubernetes.io/instance")})
	}
	return installations
}

func installedTogether(a, b *graph.Object) bool {
	others := installationsOf(b.Labels)
	return slices.ContainsFunc(installationsOf(a.Labels), func(i installation) bool { return slices.Contains(others, i) })
}

// startFromInstallations assumes that what came with a live workload is wanted: its program may find it by a compiled-in
// name, run its future Pods as it, or offer it for people to bind.
func (t *trace) startFromInstallations() {
	type site struct {
		installation
		namespace string
	}
	workloads := map[site]*graph.Object{}
	for o := range t.seen.Each(graph.PodMakers...) {
		if !o.Runs() || o.MadeByWorkload() {
			continue
		}
		installations := installationsOf(o.Labels)
		if workload := graph.DetailOf[graph.Workload](o); workload != nil {
			installations = append(installations, installationsOf(workload.Template)...)
		}
		for _, i := range installations {
			anyInstance := installation{partOf: i.partOf, name: i.name} // For an object that does not say.
			for _, at := range []site{{i, o.Namespace}, {i, ""}, {anyInstance, o.Namespace}, {anyInstance, ""}} {
				if workloads[at] == nil {
					workloads[at] = o
				}
			}
		}
	}
	used := sync.OnceValue(t.usedGenerations)
	for _, o := range t.unreached() {
		if !shipped(o) || deployer.IsHook(o) || t.operators().of(o) != nil || olderGeneration(o, used) {
			continue
		}
		for _, i := range installationsOf(o.Labels) {
			at := site{installation: i}
			if i.partOf == "" && o.Is(graph.ConfigMap, graph.Secret) { // One program is often installed in many namespaces.
				at.namespace = o.Namespace
			}
			if workload := workloads[at]; workload != nil {
				t.assume(o, link{from: workload, how: "has labels that show that it was installed with it"})
			}
		}
	}
	t.spread()
}

// shipped reports whether the object is of a sort that an installation may bring for later use.
func shipped(o *graph.Object) bool {
	if o.Judged() {
		return !o.FinishedRun() && !slices.ContainsFunc(o.Body.Uses, graph.Use.Serves)
	}
	return !o.InvalidToken() && o.Is(graph.ServiceAccount, graph.Role, graph.ClusterRole, graph.ConfigMap, graph.Secret,
		graph.IngressClass, graph.PriorityClass, graph.StorageClass, graph.CRD)
}

var (
	// kustomizeHash matches the suffix that Kustomize's generators give, in their alphabet without vowels.
	kustomizeHash = regexp.MustCompile(`-[bcdfghkmt24-9]{10}$`)
	version       = regexp.MustCompile(`[-.]v?[0-9]+$`)
	hash          = regexp.MustCompile(`[-.][a-z0-9]{5,}$`)
)

// family is what the generations of one ConfigMap or Secret have in common. It is false if the name has no such suffix.
func family(o *graph.Object) (graph.Key, bool) {
	key := graph.Key{Kind: o.Resource.Kind, Namespace: o.Namespace}
	if suffix := version.FindString(o.Name); suffix != "" {
		key.Name = strings.TrimSuffix(o.Name, suffix)
	} else if suffix := hash.FindString(o.Name); strings.ContainsAny(suffix, "0123456789") || kustomizeHash.MatchString(suffix) {
		key.Name = strings.TrimSuffix(o.Name, suffix) + strings.Repeat("?", len(suffix)) // One tool's hashes are of one length.
	}
	return key, key.Name != ""
}

// usedGenerations returns the families of which something alive uses a generation.
func (t *trace) usedGenerations() map[graph.Key]bool {
	used := map[graph.Key]bool{}
	for o := range t.seen.Each(graph.ConfigMap, graph.Secret) {
		if t.needed[o].from != nil {
			if key, numbered := family(o); numbered {
				used[key] = true
			}
		}
	}
	return used
}

func olderGeneration(o *graph.Object, used func() map[graph.Key]bool) bool {
	key, numbered := family(o)
	return o.Is(graph.ConfigMap, graph.Secret) && numbered && (used()[key] || kustomizeHash.MatchString(o.Name))
}
