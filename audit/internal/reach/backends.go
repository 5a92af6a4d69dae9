package reach

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"

	"auditor/audit/internal/graph"
)

// sliceController is the manager of the EndpointSlices that Kubernetes derives from a Service's selector.
const sliceController = "endpointslice-controller.k8s.io"

// podMaker returns something that has, or would make, a Pod that the object's selector matches.
func (s *Survey) podMaker(o *graph.Object, selector graph.Selector) *graph.Object {
	maker, corroborated := s.possibleMaker(o, selector)
	return when(corroborated, maker)
}

// possibleMaker is [Survey.podMaker], but failing that it returns a custom resource that merely has the selector's words.
func (s *Survey) possibleMaker(o *graph.Object, selector graph.Selector) (_ *graph.Object, corroborated bool) {
	for maker := range s.runningIn(o.Namespace).Matching(selector) {
		return maker, true
	}
	requirements, _ := selector.Requirements()
	var fixed labels.Requirements
	for _, requirement := range requirements {
		values := requirement.ValuesUnsorted()
		if requirement.Key() == appsv1.StatefulSetPodNameLabel && len(values) > 0 {
			name := values[0][:max(0, strings.LastIndexByte(values[0], '-'))]
			if sets := s.seen.Targets(graph.Use{Kind: graph.StatefulSet, Namespace: o.Namespace, Name: name}); len(sets) > 0 {
				return sets[0], true
			}
		}
		if !s.setAtRunTime(requirement.Key(), values) {
			fixed = append(fixed, requirement)
		}
	}
	// With nothing else to go by, a particular value says too little. That the label be there at all asks for any such Pod.
	if len(fixed) < len(requirements) && (len(fixed) > 0 || requirements[0].Operator() == selection.Exists) {
		requirements = fixed
		for maker := range s.runningIn(o.Namespace).Matching(labels.NewSelector().Add(fixed...)) {
			return maker, true
		}
	}
	return s.customMaker(o, requirements)
}

// objectsIn is [graph.Resource.In], and also takes [graph.AnyNamespace].
func objectsIn(r *graph.Resource, namespace string) []*graph.Object {
	if namespace == graph.AnyNamespace {
		return slices.Collect(r.All())
	}
	return r.In(namespace)
}

// runningIn indexes the Pods and templates of a namespace that have not finished. To save memory, it keeps only the latest
// index and the one for all namespaces.
func (s *Survey) runningIn(namespace string) *graph.LabelIndex {
	if s.running[namespace] == nil {
		var running []*graph.Object
		for _, kind := range graph.PodMakers {
			for _, o := range objectsIn(s.seen.Resource(kind), namespace) {
				// One of a row of siblings is enough to tell that a selector matches something.
				if last := len(running) - 1; o.Runs() && (last < 0 || kind != graph.Pod || running[last].Traits != o.Traits) {
					running = append(running, o)
				}
			}
		}
		maps.DeleteFunc(s.running, func(other string, _ *graph.LabelIndex) bool { return other != graph.AnyNamespace })
		s.running[namespace] = graph.NewPodIndex(running)
	}
	return s.running[namespace]
}

func (s *Survey) setAtRunTime(key string, values []string) bool {
	label := graph.Pair{Key: key}
	if len(values) > 0 {
		label.Value = values[0]
	}
	pod := &graph.Object{Resource: &graph.Resource{GroupKind: graph.Pod}, Traits: &graph.Traits{Labels: graph.Pairs{label}}}
	return s.facts.RuntimeLabels.Match(pod) != nil
}

// customResources are those of one namespace.
type customResources struct {
	byName map[string][]*graph.Object
	// templates holds those that seem to describe Pods.
	templates []*graph.Object
	// byToken holds the positions in templates by their words, labels and kinds. It is nil until it is needed.
	byToken map[graph.Token][]int
}

// podWords are fields that a custom resource has if it describes Pods, or a machine in a Pod's place, and not if it merely selects them.
var podWords = []string{"address", "containers", "image", "template", "podTemplate", "podMetadata", "podLabels", "replicas"}

func describesPods(o *graph.Object) bool { return slices.ContainsFunc(podWords, o.Mentioned) }

func (s *Survey) indexCustom(namespace string) *customResources {
	custom := &customResources{byName: map[string][]*graph.Object{}}
	for _, o := range s.customByNamespace()[namespace] {
		if custom.byName[o.Name] = append(custom.byName[o.Name], o); describesPods(o) {
			custom.templates = append(custom.templates, o)
		}
	}
	return custom
}

// fileCustom files each custom resource that may make Pods under its namespace, and under [graph.AnyNamespace].
func (s *Survey) fileCustom() map[string][]*graph.Object {
	filed := map[string][]*graph.Object{}
	for _, r := range s.seen.Resources() {
		for o := range when(mayMakePods(r), r).All() {
			if !o.Judged() { // One that is judged has ended, or is there for something else's sake.
				filed[o.Namespace], filed[graph.AnyNamespace] = append(filed[o.Namespace], o), append(filed[graph.AnyNamespace], o)
			}
		}
	}
	return filed
}

// customMaker returns a custom resource that may make the Pods that the object selects. That is corroborated if it describes Pods
// with those labels, or if a value is its name, as operators label Pods so, and the key or its content ties the two.
func (s *Survey) customMaker(o *graph.Object, requirements labels.Requirements) (maker *graph.Object, corroborated bool) {
	custom := s.customIn(o.Namespace)
	// No operator serves its own hooks from Pods that it makes.
	hooked := slices.ContainsFunc(s.servers().single[o], func(server Edge) bool { return server.From.Is(graph.Hooks...) })
	var wanted []wantedLabel
	for _, requirement := range requirements {
		if operator := requirement.Operator(); operator != selection.Exists && operator != selection.Equals && operator != selection.In {
			continue
		}
		label := wantedLabel{requirement.Key(), requirement.Values().List()}
		wanted = append(wanted, label)
		for _, value := range when(!hooked, label.values) {
			for _, named := range custom.byName[value] {
				if describesPods(named) || keyTies(label.key, named.Resource) || selectsKind(requirements, named.Resource) {
					return named, true
				}
				maker = cmp.Or(maker, named)
			}
		}
	}
	for _, template := range custom.templatesFor(wanted) {
		if !slices.ContainsFunc(wanted, func(label wantedLabel) bool { return !label.givenBy(template) }) {
			return template, true
		}
		if maker == nil && !slices.ContainsFunc(wanted, func(label wantedLabel) bool { return !label.mentionedBy(template) }) {
			maker = template
		}
	}
	return maker, false
}

// selectsKind reports whether a selector has the kind's name as a value, as in app.kubernetes.io/name=KIND.
func selectsKind(requirements labels.Requirements, r *graph.Resource) bool {
	return slices.ContainsFunc(requirements, func(requirement labels.Requirement) bool {
		return slices.ContainsFunc(requirement.ValuesUnsorted(), func(value string) bool { return namesKind(value, r) })
	})
}

// wantedLabel is a key that a selector requires, with one of the values, if there are any.
type wantedLabel struct {
	key    string
	values []string
}

// givenBy reports whether the resource has the label for its Pods, or on itself, from where many operators copy it.
func (w wantedLabel) givenBy(o *graph.Object) bool {
	gives := func(label graph.Token) bool {
		_, found := slices.BinarySearch(o.Clues().Labels, label)
		return found
	}
	own, labelled := o.Labels.Lookup(w.key)
	if len(w.values) == 0 {
		return labelled || gives(graph.TokenOf(w.key))
	}
	return slices.ContainsFunc(w.values, func(value string) bool {
		return labelled && own == value || gives(graph.LabelToken(w.key, value)) || strings.EqualFold(value, o.Resource.Kind)
	})
}

func (w wantedLabel) mentionedBy(o *graph.Object) bool {
	return len(w.values) == 0 && o.Mentioned(path.Base(w.key)) || slices.ContainsFunc(w.values, o.Mentioned)
}

// makerEdges visits the Services, budgets and policies that select nothing, and whose selector's words a custom resource has.
func (s *Survey) makerEdges(o *graph.Object, visit visitor) {
	if mayMakePods(o.Resource) {
		visit(Edge{From: o, Kind: Coincidence, Via: "mentions the keys and values of its selector"}, s.nearlySelected(o.Namespace)[o])
	}
}

func (s *Survey) indexNearlySelected(namespace string) map[*graph.Object][]*graph.Object {
	selecting := map[*graph.Object][]*graph.Object{}
	for _, kind := range []schema.GroupKind{graph.Service, graph.DisruptionBudget, graph.NetworkPolicy} {
		for _, o := range s.seen.Resource(kind).In(namespace) {
			if detail := graph.DetailOf[graph.Selecting](o); detail != nil && detail.Selector != nil {
				if maker, corroborated := s.possibleMaker(o, detail.Selector); maker != nil && !corroborated {
					selecting[maker] = append(selecting[maker], o)
				}
			}
		}
	}
	return selecting
}

func mayMakePods(r *graph.Resource) bool {
	return !r.Builtin && r.Namespaced && !r.Virtual && r.CanName()
}

// indexManualSlices files by Service the EndpointSlices that do not come from its selector.
func (s *Survey) indexManualSlices() map[*graph.Object][]*graph.Object {
	manual := map[*graph.Object][]*graph.Object{}
	for slice := range s.seen.Each(graph.EndpointSlice) {
		if slice.Labels.Get(discoveryv1.LabelManagedBy) != sliceController {
			service := s.seen.Get(graph.Service, slice.Namespace, slice.Labels.Get(discoveryv1.LabelServiceName))
			manual[service] = append(manual[service], slice)
		}
	}
	return manual
}

// endpoints returns the objects that hold a Service's addresses, unless those only follow from its selector.
func (s *Survey) endpoints(service *graph.Object) []*graph.Object {
	holders := slices.Clone(s.manualSlices()[service])
	o := s.seen.Get(graph.Endpoints, service.Namespace, service.Name)
	if o != nil && graph.DetailOf[graph.Selecting](service).Selector == nil {
		holders = append(holders, o)
	}
	return holders
}

func hasEntries(o *graph.Object) bool {
	content := graph.DetailOf[graph.Content](o)
	return content != nil && content.Entries > 0
}

// hasBackend reports whether something that has been read stands behind a Service. Unlike [Survey.Backed], it asks for nothing.
func (s *Survey) hasBackend(service *graph.Object) bool {
	detail := graph.DetailOf[graph.Selecting](service)
	return detail != nil && (detail.External || detail.Selector != nil && s.podMaker(service, detail.Selector) != nil ||
		slices.ContainsFunc(s.endpoints(service), hasEntries))
}

// Backed says whether anything stands behind a Service: a Pod, an endpoint, an external name, or a template, even a paused one.
func (s *Survey) Backed(service *graph.Object) graph.Answer {
	switch {
	case s.hasBackend(service):
		return graph.Yes
	case s.ask.Body(service) && s.confirmSelectsNothing(service):
		return graph.No
	}
	return graph.Unknown
}

// confirmSelectsNothing reports whether all has been read that could stand behind an object that has a [graph.Selecting].
func (s *Survey) confirmSelectsNothing(o *graph.Object) bool {
	selector, sure := graph.DetailOf[graph.Selecting](o).Selector, true
	if o.Is(graph.Service) {
		sure = s.ask.Listed(graph.EndpointSlice, o.Namespace)
		if selector == nil {
			sure = s.ask.ListedAfter(graph.Endpoints, o.Namespace, o.Name, o) && s.ask.ListedAfter(graph.EndpointSlice, o.Namespace, "", o) && sure
		}
		for _, holder := range s.endpoints(o) {
			sure = s.ask.Body(holder) && sure
		}
	}
	if selector == nil {
		return sure
	}
	return all(s.confirmWorkloads(o.Namespace, o), s.confirmCustomResources(o.Namespace), sure)
}

// readCustomResources reports whether a namespace's custom resources, which may make Pods, have all been read in full.
func (s *Survey) readCustomResources(namespace string) bool {
	sure := s.ask.Listed(graph.CRD, "")
	for _, r := range s.unreadPodMakers() {
		sure = s.ask.Bodies(r.GroupKind, namespace) && sure
	}
	return sure
}

// findUnreadPodMakers returns the custom kinds that may make Pods, and have not been read in full in every namespace.
func (s *Survey) findUnreadPodMakers() []*graph.Resource {
	return slices.DeleteFunc(slices.Clone(s.seen.Resources()), func(r *graph.Resource) bool {
		return !mayMakePods(r) ||
			r.Listed("") && !slices.ContainsFunc(objectsIn(r, graph.AnyNamespace), func(o *graph.Object) bool { return o.Body == nil })
	})
}

// confirmWorkloads reports whether a namespace's Pods and workloads have been read in full, later than the object.
func (s *Survey) confirmWorkloads(namespace string, o *graph.Object) bool {
	sure := true
	for _, kind := range graph.PodMakers {
		sure = all(s.ask.ListedAfter(kind, namespace, "", o), s.ask.Bodies(kind, namespace)) && sure
	}
	return sure
}

// all is && that evaluates every operand, so that one round asks for all that is missing.
func all(conditions ...bool) bool { return !slices.Contains(conditions, false) }
