package reach

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"auditor/audit/internal/graph"
)

// sliceController is the manager of the EndpointSlices that Kubernetes derives from a Service's selector.
const sliceController = "endpointslice-controller.k8s.io"

// selected says what a Service, a disruption budget or a NetworkPolicy works for, by what has been read.
func (t *Trace) selected(o *graph.Object, selector graph.Selector) link {
	switch {
	case selector == nil:
		leads := o.Is(graph.Service) && (graph.DetailOf[graph.Selecting](o).External || len(t.endpoints(o)) > 0)
		return link{how: when(leads, "has no selector, and leads wherever its external name or its endpoints say")}
	case o.Is(graph.NetworkPolicy) && selector.Matches(graph.Pairs{}):
		return link{how: "applies to every Pod that its namespace will have"}
	}
	if maker := t.podMaker(o.Namespace, selector); maker != nil {
		return link{maker, "is selected by it"}
	}
	if o.Is(graph.Service) && slices.ContainsFunc(t.manualSlices(o), hasEntries) {
		return link{how: "has endpoints that someone else writes"}
	}
	return link{}
}

// podMaker returns something that has, or would make, a Pod that the selector matches.
func (t *Trace) podMaker(namespace string, selector graph.Selector) *graph.Object {
	pairs, simple := selector.(graph.Equalities)
	if simple {
		pod := graph.Pairs(pairs).Get(appsv1.StatefulSetPodNameLabel)
		if set := t.seen.Get(graph.StatefulSet, namespace, pod[:max(0, strings.LastIndexByte(pod, '-'))]); set != nil {
			return set
		}
	}
	for maker := range t.runningIn(namespace).Matching(selector) {
		return maker
	}
	if !simple {
		return nil
	}
	if fixed := slices.DeleteFunc(slices.Clone(pairs), t.setAtRunTime); len(fixed) > 0 && len(fixed) < len(pairs) {
		return t.podMaker(namespace, fixed)
	}
	return t.customTemplate(namespace, pairs)
}

// runningIn indexes the Pods and templates of a namespace that have not finished. Only the latest index is kept.
func (t *Trace) runningIn(namespace string) *graph.PodIndex {
	if t.running[namespace] == nil {
		var running []*graph.Object
		for _, kind := range graph.PodMakers {
			for _, o := range t.seen.Resource(kind).In(namespace) {
				// One of a row of siblings is enough to tell that a selector matches something.
				if last := len(running) - 1; o.Runs() && (last < 0 || kind != graph.Pod || running[last].Traits != o.Traits) {
					running = append(running, o)
				}
			}
		}
		clear(t.running)
		t.running[namespace] = graph.NewPodIndex(running)
	}
	return t.running[namespace]
}

func (t *Trace) setAtRunTime(label graph.Pair) bool {
	pod := &graph.Object{Resource: &graph.Resource{GroupKind: graph.Pod}, Traits: &graph.Traits{Labels: graph.Pairs{label}}}
	return t.facts.RuntimeLabels.Match(pod) != nil
}

// customTemplate returns a custom resource that has every value that a selector requires, and so may make such Pods.
func (t *Trace) customTemplate(namespace string, pairs graph.Equalities) *graph.Object {
	for _, r := range t.seen.Resources() {
		if !mayMakePods(r) || len(pairs) == 0 {
			continue
		}
		for _, o := range r.In(namespace) {
			lacks := func(pair graph.Pair) bool { return !o.Mentioned(pair.Value) }
			if !slices.ContainsFunc(pairs, lacks) || slices.ContainsFunc(pairs, func(pair graph.Pair) bool { return pair.Value == o.Name }) {
				return o
			}
		}
	}
	return nil
}

func mayMakePods(r *graph.Resource) bool { return !r.Builtin && r.Namespaced && !r.Virtual }

// manualSlices returns the Service's EndpointSlices that do not come from its selector.
func (t *Trace) manualSlices(service *graph.Object) []*graph.Object {
	return slices.DeleteFunc(slices.Clone(t.seen.Resource(graph.EndpointSlice).In(service.Namespace)), func(slice *graph.Object) bool {
		return slice.Labels.Get(discoveryv1.LabelServiceName) != service.Name || slice.Labels.Get(discoveryv1.LabelManagedBy) == sliceController
	})
}

// endpoints returns the objects that hold a Service's addresses, unless those only follow from its selector.
func (t *Trace) endpoints(service *graph.Object) []*graph.Object {
	holders := t.manualSlices(service)
	if o := t.seen.Get(
		graph.Endpoints,
		service.Namespace,
		service.Name,
	); o != nil &&
		graph.DetailOf[graph.Selecting](service).Selector == nil {
		holders = append(holders, o)
	}
	return holders
}

func hasEntries(o *graph.Object) bool {
	content := graph.DetailOf[graph.Content](o)
	return content != nil && content.Entries > 0
}

// seenBacked is [Trace.Backed] by what has been read.
func (t *Trace) seenBacked(service *graph.Object) bool {
	detail := graph.DetailOf[graph.Selecting](service)
	return detail != nil && (detail.External || detail.Selector != nil && t.podMaker(service.Namespace, detail.Selector) != nil ||
		slices.ContainsFunc(t.endpoints(service), hasEntries))
}

// Backed says whether anything stands behind a Service: a Pod, an endpoint, an external name, or a template, even a paused one.
func (t *Trace) Backed(service *graph.Object) graph.Answer {
	switch {
	case t.seenBacked(service):
		return graph.Yes
	case t.ask.Body(service) && t.confirmSelectsNothing(service):
		return graph.No
	}
	return graph.Unknown
}

// confirmSelectsNothing reports whether all has been read that could stand behind an object that has a [graph.Selecting].
func (t *Trace) confirmSelectsNothing(o *graph.Object) bool {
	selector, sure := graph.DetailOf[graph.Selecting](o).Selector, true
	if o.Is(graph.Service) {
		sure = t.ask.Listed(graph.EndpointSlice, o.Namespace)
		if selector == nil {
			sure = t.ask.ListedAfter(graph.Endpoints, o.Namespace, o.Name, o) && t.ask.ListedAfter(graph.EndpointSlice, o.Namespace, "", o) && sure
		}
		for _, holder := range t.endpoints(o) {
			sure = t.ask.Body(holder) && sure
		}
	}
	if selector == nil {
		return sure
	}
	sure = t.confirmWorkloads(o.Namespace, o) && t.ask.Listed(graph.CRD, "") && sure
	for _, r := range t.seen.Resources() {
		if mayMakePods(r) {
			sure = t.ask.Bodies(r.GroupKind, o.Namespace) && sure
		}
	}
	return sure
}

// confirmWorkloads reports whether a namespace's Pods and workloads have been read in full, later than the object.
func (t *Trace) confirmWorkloads(namespace string, o *graph.Object) bool {
	sure := true
	for _, kind := range graph.PodMakers {
		sure = all(t.ask.ListedAfter(kind, namespace, "", o), t.ask.Bodies(kind, namespace)) && sure
	}
	return sure
}

// all is && that evaluates every operand, so that one round asks for all that is missing.
func all(conditions ...bool) bool { return !slices.Contains(conditions, false) }
