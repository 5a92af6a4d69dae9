package deployer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"auditor/audit/internal/graph"
)

const argoSyncOptions = "argocd.argoproj.io/sync-options"

// Item is an object, and why a deployer deletes or leaves it.
type Item struct {
	*graph.Object
	Why string
}

// Removal is what a deployer does when its Application or Kustomization is deleted.
type Removal struct {
	graph.Teardown
	Goes, Stays []Item
	// Unconfirmed holds those of Goes that need a confirmation. Until they have it, nothing is deleted.
	Unconfirmed []*graph.Object
	// LostProject is set if the Application's AppProject is gone. Nothing is deleted then either.
	LostProject bool
	// Unseen says what it may delete beyond Goes, or is empty.
	Unseen string
}

// Removal returns nil for an object that is no deployer's inventory.
func (j *Judge) Removal(record *graph.Object) *Removal {
	inventory := graph.DetailOf[graph.Inventory](record)
	if inventory == nil {
		return nil
	}
	r := &Removal{Teardown: inventory.Teardown}
	cascades := inventory.Cascades && r.Finalizer != ""
	if j.deploysHere(inventory) != graph.Yes {
		if cascades {
			r.Unseen = "it deletes what it lists in the cluster that it deploys to, which is not known to be this one"
		}
		return r
	}
	if cascades && !inventory.Settled {
		r.Unseen = "its list of objects may be out of date, so more may go"
	}
	// An installation has at least the project "default", so with none at all they were not collected.
	if projects := j.seen.Resource(graph.AppProject); r.Finalizer != "" && r.Project != "" && projects != nil && !projects.Empty() {
		r.LostProject = len(j.seen.Named(graph.AppProject, r.Project)) == 0 && j.ask.ListedAfter(graph.AppProject, "", "", record)
	}
	for _, o := range j.inventoried(record, inventory) {
		why := cmp.Or(j.sparedByArgo(record, o), j.sparedByFlux(record, o))
		if !cascades {
			why = fmt.Sprintf("%s is not set to delete what it deployed", record)
		}
		if why != "" {
			r.Stays = append(r.Stays, Item{o, why})
			continue
		}
		r.Goes = append(r.Goes, Item{o, fmt.Sprintf("it was deployed by %s, which deletes it", record)})
		if record.Is(graph.Application) && !r.Confirmed && (r.ConfirmAll || syncOption(o, "Delete=confirm")) {
			r.Unconfirmed = append(r.Unconfirmed, o)
		}
	}
	return r
}

// inventoried returns the objects in an inventory that exist.
func (j *Judge) inventoried(record *graph.Object, inventory *graph.Inventory) []*graph.Object {
	var objects []*graph.Object
	for key := range inventory.Objects {
		for _, name := range []string{key.Name, strings.ReplaceAll(key.Name, "__", ":")} {
			found := j.withKey(graph.Key{Kind: key.Kind, Namespace: key.Namespace, Name: name})
			objects = append(objects, preferring(found, func(o *graph.Object) bool { return j.Marked(o) })...)
		}
	}
	return slices.DeleteFunc(graph.Sorted(objects), func(o *graph.Object) bool { return o == record })
}

// withKey returns the objects that a key may mean. It has no API group, and several may have a kind of that name.
func (j *Judge) withKey(key graph.Key) []*graph.Object {
	var objects []*graph.Object
	for _, r := range j.seen.Resources() {
		if r.Kind == key.Kind && r.Get(key.Namespace, key.Name) != nil {
			objects = append(objects, r.Get(key.Namespace, key.Name))
		}
	}
	return objects
}

// preferring returns the objects that pass the test, or all if none does.
func preferring(objects []*graph.Object, test func(*graph.Object) bool) []*graph.Object {
	if !slices.ContainsFunc(objects, test) {
		return objects
	}
	return slices.DeleteFunc(objects, func(o *graph.Object) bool { return !test(o) })
}

func (j *Judge) sparedByArgo(application, o *graph.Object) string {
	id, tracked := ParseTrackingID(o.Annotations.Get(graph.ArgoTrackingID))
	switch {
	case !application.Is(graph.Application):
	case o.Is(graph.CRD):
		return "Argo CD leaves CustomResourceDefinitions when an Application is deleted"
	case syncOption(o, "Delete=false"):
		return "it has Argo CD's sync option Delete=false"
	case o.Annotations.Get("helm.sh/resource-policy") == "keep":
		return "it has Helm's keep policy, which Argo CD honours"
	case tracked && id.names(o) && id.Application != application.Name && id.Application != application.Namespace+"_"+application.Name:
		return "another Application has taken it over"
	}
	return ""
}

func syncOption(o *graph.Object, wanted string) bool {
	return slices.ContainsFunc(strings.Split(o.Annotations.Get(argoSyncOptions), ","), func(option string) bool {
		return strings.TrimSpace(option) == wanted
	})
}

func (j *Judge) sparedByFlux(kustomization, o *graph.Object) string {
	if !kustomization.Is(graph.Kustomization) {
		return ""
	}
	if o.Labels.Get(fluxNameLabel) != kustomization.Name || o.Labels.Get(fluxNamespaceLabel) != kustomization.Namespace {
		return "Flux deletes only what has the Kustomization's labels"
	}
	spares := map[string]string{"prune": "disabled", "reconcile": "disabled", "ssa": "ignore"}
	for _, mark := range slices.Sorted(maps.Keys(spares)) {
		key := graph.Kustomization.Group + "/" + mark
		if strings.EqualFold(o.Labels.Get(key), spares[mark]) || strings.EqualFold(o.Annotations.Get(key), spares[mark]) {
			return fmt.Sprintf("it is marked %s: %s", key, spares[mark])
		}
	}
	return ""
}
