package reach

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
)

// EdgeKind says how one object uses another.
type EdgeKind uint8

// The kinds of edge, strongest first. Every one spares its target from deletion while its source is alive.
const (
	// Field is a reference by name, in a field that Kubernetes or the catalog defines.
	Field EdgeKind = iota
	// Selector is a reference by labels, or by a pattern of names.
	Selector
	// Serving is a selector whose object exists for the target's sake, as a Service does for its Pods. Life flows against it.
	Serving
	// Inferred is a reference, a selector or an owner that no schema or entry describes.
	Inferred
	// Mention is the target's name in free text, where a program could use it.
	Mention
	// Coincidence is a word that may well match by chance. It keeps nothing alive, and so hides no finding.
	Coincidence
)

// Edge is one object's use of another.
type Edge struct {
	From *graph.Object
	// Via says how in a few words, such as the name of the field.
	Via  string
	Kind EdgeKind
	// Required is set if From cannot work without the target.
	Required bool
}

// Strong reports whether the use is declared, as opposed to guessed from a word.
func (e Edge) Strong() bool { return e.Kind <= Serving }

// how completes a sentence that begins with the edge's source.
func (e Edge) how() string {
	switch e.Kind {
	case Field:
		return "refers to it (" + e.Via + ")"
	case Selector, Serving:
		return "selects it (" + e.Via + ")"
	default:
		return e.Via
	}
}

// visitor is given an edge with its targets. Many objects may use one large set, so equal sets should be the same slice.
type visitor func(edge Edge, targets []*graph.Object)

// strongEdges visits what the object names in a field, or selects for its own use.
func (s *Survey) strongEdges(o *graph.Object, visit visitor) {
	if o.Body == nil {
		return
	}
	for _, use := range o.Body.Uses {
		visit(Edge{From: o, Kind: Field, Via: use.Via, Required: use.Required}, s.targets(use))
	}
	selects := func(via string, targets []*graph.Object) { visit(Edge{From: o, Kind: Selector, Via: via}, targets) }
	for _, selection := range o.Selections() {
		if !selection.Serves() {
			selects(selection.Via, s.selectedBy(selection))
		}
	}
	s.indirectEdges(o, visit)
	switch detail := o.Body.Detail.(type) {
	case *graph.Rights:
		for _, selector := range detail.Aggregates {
			selects("aggregationRule", s.selectedBy(graph.Selection{Use: graph.Use{Kind: graph.ClusterRole}, Selector: selector}))
		}
	case *graph.Storage:
		if detail.Selector != nil && detail.Volume == "" {
			selects("selector", s.freeVolumes(detail.Selector))
		}
	case *graph.Workload:
		for _, selector := range detail.Volumes {
			selects("volumeClaimTemplates", s.freeVolumes(selector))
		}
		if len(detail.ClaimTemplates) > 0 {
			visit(Edge{From: o, Kind: Field, Via: "volumeClaimTemplates"}, s.claimsOf()[o])
		}
	case *graph.PolicyBinding:
		selects("paramRef", s.seen.Parameters(o))
	}
}

// servingEdges visits what the object selects in order to serve it. A workload stands for its Pods.
func (s *Survey) servingEdges(o *graph.Object, visit visitor) {
	for _, selection := range o.Selections() {
		if selection.Serves() {
			visit(Edge{From: o, Kind: Serving, Via: selection.Via}, s.selectedBy(selection))
		}
	}
	if detail := graph.DetailOf[graph.Selecting](o); detail != nil && detail.Selector != nil && !detail.Selector.Empty() {
		workloads := graph.Selection{Use: graph.Use{Namespace: o.Namespace}, Selector: detail.Selector}
		visit(Edge{From: o, Kind: Serving, Via: "selector"}, s.selectedBy(workloads))
	}
}

// weakEdges visits what the object may use, by signs that no schema vouches for.
func (s *Survey) weakEdges(o *graph.Object, visit visitor) {
	s.pickEdges(o, visit)
	s.leadEdges(o, visit)
	s.ownerEdges(o, visit)
	s.mentionEdges(o, visit)
	s.makerEdges(o, visit)
	s.namesakeEdges(o, visit)
	s.sourceEdges(o, visit)
}

func (s *Survey) targets(use graph.Use) []*graph.Object {
	if use.IsPattern() {
		return s.matching(graph.Use{Kind: use.Kind, Namespace: use.Namespace, Name: use.Name})
	}
	return s.seen.Targets(use)
}

// scope is a kind in a namespace, or with none in all. The zero kind stands for the workloads and bare Pods, by their Pods' labels.
type scope struct {
	kind      schema.GroupKind
	namespace string
}

type selectionKey struct {
	scope
	selector string
}

func (s *Survey) selectedBy(selection graph.Selection) []*graph.Object {
	key := selectionKey{scope{selection.Kind, selection.ListScope()}, selection.Selector.String()}
	selected, known := s.selected[key]
	if !known {
		selected = slices.Collect(s.labelIndex(key.scope).Matching(selection.Selector))
		s.selected[key] = selected
	}
	return selected
}

func (s *Survey) indexLabels(in scope) *graph.LabelIndex {
	switch {
	case in.kind.Empty():
		var workloads []*graph.Object
		for _, kind := range graph.PodMakers {
			workloads = append(workloads, s.seen.Resource(kind).In(in.namespace)...)
		}
		return graph.NewPodIndex(slices.DeleteFunc(workloads, func(o *graph.Object) bool { return !o.Runs() || o.MadeByWorkload() }))
	case in.namespace == "":
		return graph.NewLabelIndex(slices.Collect(s.seen.Each(in.kind)))
	}
	return graph.NewLabelIndex(s.seen.Resource(in.kind).In(in.namespace))
}

// freeVolumes returns the volumes that a claim, present or future, could pick by label.
func (s *Survey) freeVolumes(selector graph.Selector) []*graph.Object {
	volumes := s.selectedBy(graph.Selection{Use: graph.Use{Kind: graph.Volume}, Selector: selector})
	return slices.DeleteFunc(slices.Clone(volumes), func(volume *graph.Object) bool {
		offered := graph.DetailOf[graph.Storage](volume)
		return offered == nil || offered.Claim.Name != ""
	})
}

// indexClaims files the claims by the StatefulSet whose volumeClaimTemplates give their names.
func (s *Survey) indexClaims() map[*graph.Object][]*graph.Object {
	claims := map[*graph.Object][]*graph.Object{}
	for claim := range s.seen.Each(graph.Claim) {
		if set := s.seen.ClaimingSet(claim); set != nil {
			claims[set] = append(claims[set], claim)
		}
	}
	return claims
}
