package reach

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
)

// pickableKinds are those that programs find by label.
var pickableKinds = []struct {
	kind  schema.GroupKind
	about graph.About
}{{graph.ConfigMap, graph.AboutConfigMaps}, {graph.Secret, graph.AboutSecrets}, {graph.Job, graph.AboutJobs}}

// These keys are on all sorts of objects, and seldom mark one for a reader. The first say which application it belongs to.
var (
	applicationKeys = strings.Fields("app application chart heritage instance k8s-app managed-by name part-of release service version")
	generalKeys     = strings.Fields("component env environment group id kind namespace owner project role stage status team tier type")
)

func namesApplication(key string) bool {
	return slices.Contains(applicationKeys, key) || strings.HasPrefix(key, "app.kubernetes.io/") || strings.HasPrefix(key, "helm.sh/")
}

func isCommon(key string) bool { return namesApplication(key) || slices.Contains(generalKeys, key) }

// pickIndex finds the pickable objects by the tokens of their labels, and of their keys.
type pickIndex struct {
	labels map[graph.Token]*pickedLabel
	// bearers is keyed by a single term. It has each object under its namespace, and under none.
	bearers map[pickKey][]*graph.Object
}

type pickedLabel struct {
	graph.Pair
	anyValue bool
	// onPods is set if a Service or a workload's Pods have it too.
	onPods bool
}

func (l *pickedLabel) String() string { return l.Key + when(!l.anyValue, "="+l.Value) }

type pickKey struct {
	terms     [3]graph.Token
	kind      graph.About
	namespace string
}

func (s *Survey) indexPickable() *pickIndex {
	x := &pickIndex{labels: map[graph.Token]*pickedLabel{}, bearers: map[pickKey][]*graph.Object{}}
	wanted := map[graph.Token]bool{}
	for _, o := range s.seen.Objects() {
		for _, pick := range o.Clues().Picks {
			for _, term := range pick.Terms {
				wanted[term] = true
			}
		}
	}
	for _, pickable := range pickableKinds {
		for o := range s.seen.Each(pickable.kind) {
			for _, label := range when(!deployer.IsRecord(o), o.Labels) {
				for i, term := range termsOf(label) {
					if !wanted[term] {
						continue
					}
					if x.labels[term] == nil {
						x.labels[term] = &pickedLabel{Pair: label, anyValue: i == 0}
					}
					for _, namespace := range [...]string{"", o.Namespace} {
						key := pickKey{[3]graph.Token{term}, pickable.about, namespace}
						x.bearers[key] = append(x.bearers[key], o)
					}
				}
			}
		}
	}
	for o := range s.seen.Each(graph.Service, graph.Deployment, graph.StatefulSet, graph.DaemonSet) {
		for _, label := range o.PodLabels() {
			for _, term := range termsOf(label) {
				if known := x.labels[term]; known != nil {
					known.onPods = true
				}
			}
		}
	}
	return x
}

// termsOf returns the terms that a label satisfies: its key, and its key with its value.
func termsOf(label graph.Pair) [2]graph.Token {
	return [2]graph.Token{graph.TokenOf(label.Key), graph.LabelToken(label.Key, label.Value)}
}

func (s *Survey) matchPick(key pickKey) []*graph.Object {
	terms := slices.DeleteFunc(slices.Clone(key.terms[:]), func(term graph.Token) bool { return term == 0 })
	var fewest []*graph.Object
	for i, term := range terms {
		if bearers := s.pickable().bearers[pickKey{[3]graph.Token{term}, key.kind, key.namespace}]; i == 0 || len(bearers) < len(fewest) {
			fewest = bearers
		}
	}
	return slices.DeleteFunc(slices.Clone(fewest), func(o *graph.Object) bool {
		return slices.ContainsFunc(terms, func(term graph.Token) bool {
			label := s.pickable().labels[term]
			value, found := o.Labels.Lookup(label.Key)
			return !found || !label.anyValue && value != label.Value
		})
	})
}

// pickEdges visits what the object picks by label: in its containers' settings, wherever those come from, or in a selector.
func (s *Survey) pickEdges(o *graph.Object, visit visitor) {
	if o.Body == nil || o.Is(graph.ConfigMap) { // A ConfigMap's entries count for the containers that use it.
		return
	}
	visitSpelled := func(labels []*spelledLabel) {
		for _, label := range labels {
			visit(Edge{From: o, Kind: Coincidence, Via: label.via}, label.bearers)
		}
	}
	s.visitPicks(o, o, Inferred, visit)
	if o.Runs() && !o.MadeByWorkload() || !o.Resource.Builtin { // A workload has the words of its Pods.
		visitSpelled(s.findSpelledLabels(o))
	}
	for _, use := range o.Body.Uses {
		if use.Kind != graph.ConfigMap {
			continue
		}
		if source := s.seen.Get(use.Kind, use.Namespace, use.Name); source != nil {
			strongest := Coincidence // A file may hold examples, and settings for other programs.
			if use.Via == "env" || use.Via == "envFrom" {
				strongest = Inferred
			}
			s.visitPicks(o, source, strongest, visit)
			visitSpelled(s.spelledLabels(source))
		}
	}
}

// namespacesNear returns the object's namespace, and those that it names.
func (s *Survey) namespacesNear(o *graph.Object) []string {
	return append(s.names().namespacesIn(s.names().sieve.sift(o.Mentions), o.Namespace), o.Namespace)
}

func (s *Survey) visitPicks(o, source *graph.Object, strongest EdgeKind, visit visitor) {
	var nearby []string
	for _, pick := range source.Clues().Picks {
		labels := s.pickable().labelsOf(pick)
		if labels == nil || pick.Source >= graph.InSelector && declaresSelector(o, labels) {
			continue
		}
		if nearby == nil {
			nearby = append(s.namespacesNear(source), o.Namespace)
		}
		via := describePick(pick, labels, when(source != o, source))
		for _, pickable := range pickableKinds {
			near, far := weighPick(pick, labels, pickable.about)
			near, far = max(near, strongest), max(far, strongest)
			for _, namespace := range when(near != noEdge && near != far, nearby) {
				visit(Edge{From: o, Kind: near, Via: via}, s.picked(pickKey{pick.Terms, pickable.about, namespace}))
			}
			if far != noEdge {
				visit(Edge{From: o, Kind: far, Via: via}, s.picked(pickKey{pick.Terms, pickable.about, ""}))
			}
		}
	}
}

// labelsOf returns the labels that a pick requires, or nil if no pickable object has one of them.
func (x *pickIndex) labelsOf(pick graph.Pick) (labels []*pickedLabel) {
	for _, term := range pick.Terms {
		if label := x.labels[term]; label != nil {
			labels = append(labels, label)
		} else if term != 0 {
			return nil
		}
	}
	return labels
}

// declaresSelector reports whether the catalog says what a selector with these labels is for.
func declaresSelector(o *graph.Object, labels []*pickedLabel) bool {
	return slices.ContainsFunc(o.Selections(), func(selection graph.Selection) bool {
		required, _ := selection.Selector.Requirements()
		keys := map[string]bool{}
		for _, requirement := range required {
			keys[requirement.Key()] = true
		}
		return !slices.ContainsFunc(labels, func(label *pickedLabel) bool { return !keys[label.Key] })
	})
}

const noEdge = Coincidence + 1

// weighPick says what a pick means for objects of one kind in its own namespace or one that it names, and for those elsewhere.
// Keys such as "app" match many unrelated objects. So the more common the key and the less the selector looks like one,
// the less it counts, unless the words around it name the kind.
func weighPick(pick graph.Pick, labels []*pickedLabel, kind graph.About) (near, far EdgeKind) {
	every := func(holds func(*pickedLabel) bool) bool {
		return !slices.ContainsFunc(labels, func(label *pickedLabel) bool { return !holds(label) })
	}
	common := every(func(l *pickedLabel) bool { return isCommon(l.Key) })
	named, otherKind := pick.About&kind != 0, pick.About != 0 && pick.About&kind == 0
	inResource, plainSelector := pick.Source >= graph.InSelector, pick.Source == graph.InSelector
	switch {
	case inResource && named:
		return Inferred, Inferred
	case inResource && otherKind, plainSelector && every(func(l *pickedLabel) bool { return l.onPods && namesApplication(l.Key) }):
		return noEdge, noEdge
	case common && every(func(l *pickedLabel) bool { return l.anyValue }):
		if named || pick.Source != graph.InText && !otherKind { // The value may be filled in at run time.
			return Coincidence, noEdge
		}
		return noEdge, noEdge
	case plainSelector && (common || every(func(l *pickedLabel) bool { return l.onPods })),
		common && (otherKind || pick.Source == graph.InText):
		return Coincidence, noEdge
	case pick.Source == graph.InText && !strings.ContainsAny(labels[0].Key, "_/.-"):
		return Inferred, noEdge
	case common && !named:
		return Inferred, Coincidence
	}
	return Inferred, Inferred
}

func describePick(pick graph.Pick, labels []*pickedLabel, settings *graph.Object) string {
	terms := make([]string, len(labels))
	for i, label := range labels {
		terms[i] = label.String()
	}
	from := "its arguments or environment"
	if settings != nil {
		from = "its settings in ConfigMap " + settings.Name
	} else if pick.Source >= graph.InSelector {
		from = "a selector in its fields"
	}
	return "selects it by the label " + strings.Join(terms, ",") + " (inferred from " + from + ")"
}
