package deployer

import (
	"fmt"
	"slices"
	"strings"

	"auditor/audit/internal/graph"
)

const (
	// genericInstanceLabel is Argo CD's default for tracking by label. Charts set it too, so alone it proves nothing.
	genericInstanceLabel = "app.kubernetes.io/instance"
	argoInstanceLabel    = "argocd.argoproj.io/instance"
	argoHookAnnotation   = "argocd.argoproj.io/hook"
)

// argo is what the cluster shows of Argo CD.
type argo struct {
	// applications holds each Application under both of the names that a mark may use.
	applications map[string][]*graph.Object
	// annotating holds the names that some tracking annotation uses. Those Applications ignore labels.
	annotating map[string]bool
	// byAnnotation holds the namespaces of the installations whose settings say the same.
	byAnnotation map[string]bool
	labelKeys    []string
	// installations holds the installation ID of each Argo CD here; it is "" where none is set.
	installations []string
	// local is set when some Application deploys to this cluster.
	local bool
}

// Tracking is Argo CD's hold on an object.
type Tracking struct {
	Verdict
	// Application is set if the Application that tracks the object is here, and Listed if its source still has it.
	Application *graph.Object
	Listed      bool
}

// TrackingID is "<application>:<group>/<Kind>:<namespace>/<name>".
type TrackingID struct{ Application, Group, Kind, Namespace, Name string }

// ParseTrackingID splits on the first two colons only, as a name may hold more.
func ParseTrackingID(value string) (id TrackingID, ok bool) {
	parts := strings.SplitN(value, ":", 3)
	if len(parts) != 3 || parts[0] == "" {
		return TrackingID{}, false
	}
	group, kind, hasKind := strings.Cut(parts[1], "/")
	namespace, name, hasName := strings.Cut(parts[2], "/")
	return TrackingID{parts[0], group, kind, namespace, name}, hasKind && hasName
}

// names reports whether the ID is the object's own. A cluster-scoped object's ID has its Application's namespace.
func (id TrackingID) names(o *graph.Object) bool {
	return id.Group == o.Resource.Group && id.Kind == o.Resource.Kind && id.Name == o.Name && (o.Namespace == "" || id.Namespace == o.Namespace)
}

func (j *Judge) argoCD(o *graph.Object) Verdict { return j.Tracking(o).Verdict }

// Tracking finds the Application that tracks the object, by annotation or else by label.
func (j *Judge) Tracking(o *graph.Object) Tracking {
	value, annotated := o.Annotations.Lookup(graph.ArgoTrackingID)
	if !annotated {
		return j.trackingByLabel(o)
	}
	id, parsed := ParseTrackingID(value)
	if !parsed || !id.names(o) { // A controller or a replicator copied it from the object that it names.
		return Tracking{Verdict: Verdict{State: Wanted}}
	}
	return j.tracking(o, id.Application)
}

func (j *Judge) trackingByLabel(o *graph.Object) Tracking {
	if len(o.Labels) == 0 {
		return Tracking{}
	}
	a := j.argoState()
	for _, key := range a.labelKeys {
		name, labelled := o.Labels.Lookup(key)
		if !labelled || a.annotating[name] {
			continue
		}
		if key == genericInstanceLabel && len(a.applications[name]) == 0 {
			if r := j.view.Resource(graph.Application); r != nil && !j.view.Listed(graph.Application, "") {
				return Tracking{Verdict: Verdict{State: Unknown}}
			}
			continue
		}
		if slices.ContainsFunc(a.applications[name], func(app *graph.Object) bool { return hasEntry(app, o) }) {
			return j.tracking(o, name)
		}
		switch j.borrowedLabel(o, graph.Pair{Key: key, Value: name}) {
		case graph.No:
			return j.tracking(o, name)
		case graph.Unknown:
			return Tracking{Verdict: Verdict{State: Unknown}}
		default:
		}
	}
	return Tracking{}
}

// borrowedLabel says whether something other than Argo CD may have put the label on an object that it does not list.
// Labels pass from templates and parents to what controllers make, and charts set the generic one for themselves.
func (j *Judge) borrowedLabel(o *graph.Object, label graph.Pair) graph.Answer {
	if fromTemplate(o) || slices.ContainsFunc(o.Owners, func(ref graph.OwnerRef) bool {
		owner := j.view.ByUID(ref.UID)
		return ref.Controller || owner == nil || owner.Name == label.Value || slices.Contains(owner.Labels, label)
	}) {
		return graph.Yes
	}
	for _, application := range j.argo.applications[label.Value] {
		inventory := graph.DetailOf[graph.Inventory](application)
		switch {
		case inventory == nil:
			return graph.Unknown
		case j.argo.byAnnotation[application.Namespace], label.Key == genericInstanceLabel && o.Namespace != "" && !application.Mentioned(o.Namespace):
			return graph.Yes
		}
		if copied := j.copiedLabel(o, inventory); copied != graph.No {
			return copied
		}
	}
	return graph.No
}

func hasEntry(application, o *graph.Object) bool {
	inventory := graph.DetailOf[graph.Inventory](application)
	return inventory != nil && inventory.Entry(o) != graph.NotListed
}

func (j *Judge) tracking(o *graph.Object, name string) Tracking {
	a := j.argoState()
	var tracker *graph.Object
	for _, application := range a.applications[name] {
		switch inventory := graph.DetailOf[graph.Inventory](application); {
		case inventory == nil:
			return Tracking{Verdict: Verdict{State: Unknown}}
		case inventory.Keeps || inventory.Entry(o) == graph.Unmanaged:
			return Tracking{Verdict: Verdict{State: Wanted}}
		case inventory.Entry(o) == graph.InSource:
			return Tracking{Verdict: Verdict{State: Wanted, Record: application}, Application: application, Listed: true}
		case !inventory.Settled, o.Is(graph.Namespace) && application.Mentioned(o.Name) && !hasEntry(application, o): // CreateNamespace lists nothing.
			return Tracking{Verdict: Verdict{State: Wanted}}
		case j.deploysHere(inventory) == graph.Yes:
			tracker = application
		}
	}
	installation := o.Annotations.Get(graph.ArgoInstallation)
	switch {
	case o.Annotations.Has(argoHookAnnotation) || o.Annotations.Has(graph.HelmHook) && tracker != nil: // Hooks are never listed.
		return Tracking{Verdict: Verdict{State: Wanted}}
	case !j.view.Bodies(graph.Application, ""):
		return Tracking{Verdict: Verdict{State: Unknown}}
	case !a.local || tracker == nil && len(a.applications[name]) > 0 || installation != "" && !slices.Contains(a.installations, installation):
		return Tracking{Verdict: elsewhere("Some objects are tracked by an Argo CD that is not in this cluster, so whether it still wants them is not checked.")}
	case tracker != nil:
		return j.droppedByArgo(o, tracker)
	case !j.view.Current(graph.Application, "", "", o):
		return Tracking{Verdict: Verdict{State: Unknown}}
	}
	return Tracking{Verdict: Verdict{
		State: Abandoned, Reason: "argo-application-gone",
		Message:  fmt.Sprintf("It is tracked by %s, which no longer exists.", named(o, "Argo CD Application", name)),
		Evidence: "Argo CD here deploys to this cluster, and has no Application of that name. Another Argo CD, in another cluster, cannot be ruled out.",
	}}
}

func (j *Judge) droppedByArgo(o, application *graph.Object) Tracking {
	if !j.view.Current(graph.Application, application.Namespace, application.Name, o) {
		return Tracking{Verdict: Verdict{State: Unknown}}
	}
	evidence := "It is not among the Application's resources."
	if hasEntry(application, o) {
		evidence = "The Application lists it as requiring pruning."
	}
	return Tracking{Application: application, Verdict: Verdict{
		State: Abandoned, Reason: "argo-dropped", Record: application, Evidence: evidence,
		Message: fmt.Sprintf("It is tracked by Argo CD's %s, whose source no longer has it.", application),
	}}
}

func (j *Judge) argoState() *argo {
	if j.argo != nil {
		return j.argo
	}
	a := &argo{
		applications: map[string][]*graph.Object{}, annotating: map[string]bool{}, byAnnotation: map[string]bool{},
		labelKeys: []string{argoInstanceLabel, genericInstanceLabel},
	}
	j.argo = a
	for application := range j.view.Each(graph.Application) {
		for _, name := range []string{application.Name, application.Namespace + "_" + application.Name} {
			a.applications[name] = append(a.applications[name], application)
		}
		j.view.Body(application)
		if inventory := graph.DetailOf[graph.Inventory](application); inventory != nil && j.deploysHere(inventory) == graph.Yes {
			a.local = true
		}
	}
	if len(a.applications) == 0 {
		return a
	}
	for _, o := range j.view.Objects() {
		if id, parsed := ParseTrackingID(o.Annotations.Get(graph.ArgoTrackingID)); parsed {
			a.annotating[id.Application] = true
		}
	}
	for _, settings := range j.view.Named(graph.ConfigMap, "argocd-cm") {
		if j.view.Body(settings) {
			values := graph.DetailOf[graph.Content](settings).Values
			a.byAnnotation[settings.Namespace] = strings.HasPrefix(values.Get(graph.ArgoMethodEntry), "annotation")
			a.installations = append(a.installations, values.Get(graph.ArgoInstallEntry))
			if key := values.Get(graph.ArgoLabelKeyEntry); key != "" && !slices.Contains(a.labelKeys, key) {
				a.labelKeys = slices.Insert(a.labelKeys, 0, key)
			}
		}
	}
	return a
}
