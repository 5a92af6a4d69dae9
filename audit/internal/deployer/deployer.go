// Package deployer judges whether the tool that deployed an object still wants it.
package deployer

import (
	"fmt"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
	"auditor/report"
)

// State is what a deployer's marks come to. Where marks disagree, the highest state wins.
type State int

// The states.
const (
	// Unmarked means that no deployer claims the object.
	Unmarked State = iota
	// Abandoned means that its deployer is here, and is gone or no longer lists it.
	Abandoned
	// Elsewhere means that its deployer is not in this cluster, so that nothing can be said.
	Elsewhere
	// Unknown means that the deployer's records could not be read.
	Unknown
	// Wanted means that a live deployer lists it, or that its mark is a copy.
	Wanted
)

// Verdict is a deployer's stand on one object.
type Verdict struct {
	State State
	// Reason, Message and Evidence explain an [Abandoned] object.
	Reason   string
	Message  string
	Evidence string
	// Record is the deployer's own object, if it has one here.
	Record *graph.Object
	Notice report.Notice
}

// Judge answers for one round of questions, and reads each deployer's records once.
type Judge struct {
	view *graph.View

	releases  *releases
	argo      *argo
	applySets map[string]bool
	issued    map[graph.Key]bool
}

// NewJudge returns a judge for the view.
func NewJudge(view *graph.View) *Judge { return &Judge{view: view} }

// Verdict weighs every deployer's marks on the object.
func (j *Judge) Verdict(o *graph.Object) Verdict {
	var strongest Verdict
	for _, judge := range [...]func(*graph.Object) Verdict{j.helm, j.argoCD, j.flux, j.applySet, j.certificate, j.statefulSet} {
		if verdict := judge(o); verdict.State > strongest.State {
			strongest = verdict
		}
		if strongest.State == Wanted {
			break
		}
	}
	if strongest.State != Unmarked && strongest.State != Wanted && (known.Copies.Match(o) != nil || known.Managed.Match(o) != nil) {
		return Verdict{State: Wanted}
	}
	return strongest
}

// Marked reports whether the object carries any deployer's mark, live or not.
func Marked(o *graph.Object) bool {
	return o.Annotations.Has(graph.HelmRelease) || o.Annotations.Has(graph.HelmHook) || o.Annotations.Has(graph.ArgoTrackingID) ||
		o.Labels.Has(argoInstanceLabel) || o.Labels.Has(fluxNameLabel) || o.Labels.Has(applySetMemberLabel) || known.Managed.Match(o) != nil
}

func keyOf(o *graph.Object) graph.Key {
	return graph.Key{Kind: o.Resource.Kind, Namespace: o.Namespace, Name: o.Name}
}

// named words a name that came from an object's annotation. A Secret's annotations are never quoted.
func named(o *graph.Object, noun, name string) string {
	if o.Is(graph.Secret) {
		return "the " + noun + " that its annotations name"
	}
	return fmt.Sprintf("%s %q", noun, name)
}

// copied reports whether the object looks like a replica of one that its deployer does list, in another namespace.
func (j *Judge) copied(o *graph.Object, listed func(original *graph.Object) bool) bool {
	if !o.Is(graph.Secret, graph.ConfigMap) {
		return false
	}
	for _, namesake := range j.view.Named(o.Resource.GroupKind, o.Name) {
		if namesake != o && listed(namesake) {
			return true
		}
	}
	return false
}

func elsewhere(message string) Verdict {
	return Verdict{State: Elsewhere, Notice: report.Notice{Code: "deployer-elsewhere", Message: message}}
}
