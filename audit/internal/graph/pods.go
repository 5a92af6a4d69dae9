package graph

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/selection"
)

// LabelIndex finds the objects whose labels a selector matches, without trying every one.
type LabelIndex struct {
	all     []labelled
	byLabel map[Pair][]labelled
	byKey   map[string][]labelled
}

type labelled struct {
	object *Object
	labels Pairs
}

// NewPodIndex indexes objects by the labels of their Pods: a workload's template, or a Pod's own.
func NewPodIndex(objects []*Object) *LabelIndex { return newIndex(objects, (*Object).PodLabels) }

// NewLabelIndex indexes objects by their own labels.
func NewLabelIndex(objects []*Object) *LabelIndex {
	return newIndex(objects, func(o *Object) Pairs { return o.Labels })
}

func newIndex(objects []*Object, labelsOf func(*Object) Pairs) *LabelIndex {
	index := &LabelIndex{all: make([]labelled, len(objects))}
	for i, o := range objects {
		index.all[i] = labelled{o, labelsOf(o)}
	}
	return index
}

// fewLabelled is how many objects are quicker to try one by one than to file by label.
const fewLabelled = 128

func (x *LabelIndex) fileByLabel() {
	x.byLabel, x.byKey = map[Pair][]labelled{}, map[string][]labelled{}
	for _, entry := range x.all {
		for _, pair := range entry.labels {
			x.byLabel[pair] = append(x.byLabel[pair], entry)
			x.byKey[pair.Key] = append(x.byKey[pair.Key], entry)
		}
	}
}

// Empty reports whether it holds no object.
func (x *LabelIndex) Empty() bool { return len(x.all) == 0 }

// Matching yields the objects whose Pods the selector matches. A nil selector matches none.
func (x *LabelIndex) Matching(selector Selector) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		if selector == nil {
			return
		}
		for _, group := range x.candidates(selector) {
			for i := range group {
				if selector.Matches(&group[i].labels) && !yield(group[i].object) { // A pointer becomes an interface without an allocation.
					return
				}
			}
		}
	}
}

// candidates returns the entries that satisfy the selector's rarest requirement.
func (x *LabelIndex) candidates(selector Selector) [][]labelled {
	best, fewest := [][]labelled{x.all}, len(x.all)
	if _, simple := selector.(Equalities); simple && fewest <= fewLabelled {
		return best
	}
	if x.byLabel == nil {
		x.fileByLabel()
	}
	consider := func(groups ...[]labelled) {
		count := 0
		for _, group := range groups {
			count += len(group)
		}
		if count < fewest {
			best, fewest = slices.Clone(groups), count
		}
	}
	if pairs, simple := selector.(Equalities); simple {
		for _, pair := range pairs {
			consider(x.byLabel[pair])
		}
		return best
	}
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		switch requirement.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			var groups [][]labelled
			for _, value := range requirement.Values().List() {
				groups = append(groups, x.byLabel[Pair{requirement.Key(), value}])
			}
			consider(groups...)
		case selection.Exists:
			consider(x.byKey[requirement.Key()])
		default:
		}
	}
	return best
}

// PodLabels returns the labels of a workload's template, or else the object's own.
func (o *Object) PodLabels() Pairs {
	if workload := DetailOf[Workload](o); workload != nil {
		return workload.Template
	}
	return o.Labels
}

// Runs reports whether the object is a Pod or a workload, paused or not, that has not finished. Only their bodies tell
// that of a Pod or a Job.
func (o *Object) Runs() bool { return o.runs }

func runs(o *Object) bool {
	if o.Body == nil {
		return o.Is(Deployment, StatefulSet, DaemonSet, CronJob, ReplicaSet, ReplicationController)
	}
	switch detail := o.Body.Detail.(type) {
	case *PodDetail:
		return !detail.Finished()
	case *Workload:
		return detail.Finished.IsZero() && o.Resource.GroupKind != PodTemplate
	}
	return false
}

// MadeByWorkload reports whether a built-in workload controls the object.
func (o *Object) MadeByWorkload() bool { return o.madeByWorkload }

func madeByWorkload(o *Object) bool {
	ref, controlled := o.Controller()
	return controlled && slices.Contains(Workloads, ref.GroupKind())
}

// Account returns the name of the ServiceAccount that a Pod or a workload asks to run as, or "".
func (o *Object) Account() string {
	for _, use := range o.Body.Uses {
		if use.Kind == ServiceAccount {
			return use.Name
		}
	}
	return ""
}

// Paused reports whether the object is a workload that is scaled to zero or suspended.
func (o *Object) Paused() bool {
	workload := DetailOf[Workload](o)
	return workload != nil && workload.Paused
}
