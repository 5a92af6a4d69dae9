package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/report"
)

// Answer is the reply to a question that the snapshot may be unable to settle.
type Answer int

// The answers. Unknown is the zero value, so that it cannot be mistaken for either of the others.
const (
	Unknown Answer = iota
	Yes
	No
)

// Want asks the reader to list a scope again, or for the first time.
type Want struct {
	Resource *Resource
	Scope
	Body bool
}

// View asks one round of questions of a snapshot. A question that more reading would settle is noted as a [Want],
// and one that cannot be settled is noted as a gap. In both cases the answer is no, or [Unknown].
type View struct {
	*Snapshot
	// WaiveSecrets lets an object be called idle although Secrets, whose annotations might name it, are unreadable.
	WaiveSecrets bool

	wants      map[Want]bool
	rediscover bool
	blind      map[report.Gap]bool
	seesAll    map[bool]Answer
	bodies     map[Want]bool
}

// View begins a round of questions.
func (s *Snapshot) View() *View {
	return &View{Snapshot: s, wants: map[Want]bool{}, blind: map[report.Gap]bool{}, seesAll: map[bool]Answer{}, bodies: map[Want]bool{}}
}

// Wants returns what should be read before the questions are asked again, and whether discovery should be repeated.
func (v *View) Wants() (lists []Want, discovery bool) {
	return slices.Collect(maps.Keys(v.wants)), v.rediscover
}

// GiveUp makes a gap of whatever is still wanted, since some verdict hangs on it.
func (v *View) GiveUp() {
	const cause = "it kept changing while it was read"
	for want := range v.wants {
		v.blind[report.Gap{Resource: want.Resource.Name(), Cause: cause}] = true
	}
	if v.rediscover {
		v.blind[report.Gap{Resource: "*", Cause: cause}] = true
	}
}

// Listed reports whether every object of a kind in a namespace ("" for all) has been seen.
// That is so for a kind that the cluster is known not to serve.
func (v *View) Listed(kind schema.GroupKind, namespace string) bool {
	r := v.resources[kind]
	if r == nil {
		return v.unserved(kind)
	}
	if !v.readable(r, namespace) {
		return false
	}
	if _, read := r.lastRead(namespace, ""); !read {
		v.wants[Want{Resource: r, Scope: Scope{Namespace: r.scoped(namespace)}}] = true
		return false
	}
	return true
}

// Bodies reports whether every object of a kind in a namespace ("" for all) has been read in full.
func (v *View) Bodies(kind schema.GroupKind, namespace string) bool {
	r := v.resources[kind]
	if r == nil {
		return v.unserved(kind)
	}
	want := Want{Resource: r, Scope: Scope{Namespace: r.scoped(namespace)}, Body: true}
	complete, asked := v.bodies[want]
	if !asked {
		complete = v.readable(r, namespace) && v.haveBodies(want)
		v.bodies[want] = complete
	}
	return complete
}

func (v *View) haveBodies(want Want) bool {
	if _, read := want.Resource.lastRead(want.Namespace, ""); !read {
		v.wants[want] = true
		return false
	}
	objects := want.Resource.All()
	if want.Namespace != "" {
		objects = slices.Values(want.Resource.In(want.Namespace))
	}
	complete := true
	for o := range objects {
		complete = v.Body(o) && complete
	}
	return complete
}

// Body reports whether the object has been read in full.
func (v *View) Body(o *Object) bool {
	return v.bodyIn(o, Scope{Namespace: o.Namespace, Name: o.Name})
}

// BodyAmong is [View.Body] for an object that is best fetched with all others that match a label selector.
func (v *View) BodyAmong(o *Object, selector string) bool {
	if v.round > 1 { // The shared list did not bring it, so its labels have changed or it is gone.
		return v.Body(o)
	}
	return v.bodyIn(o, Scope{Namespace: o.Namespace, Selector: selector})
}

func (v *View) bodyIn(o *Object, scope Scope) bool {
	if o.Body == nil && v.readable(o.Resource, o.Namespace) {
		v.wants[Want{Resource: o.Resource, Scope: scope, Body: true}] = true
	}
	return o.Body != nil
}

// Current reports whether the named object (with no name, the whole namespace) was listed after the object that
// refers to it. Lists are taken at different moments, so nothing is absent until this holds.
func (v *View) Current(kind schema.GroupKind, namespace, name string, referrer *Object) bool {
	r := v.resources[kind]
	if r == nil {
		return v.unserved(kind) && v.rediscovered(referrer)
	}
	return v.readAfter(Want{Resource: r, Scope: Scope{Namespace: r.scoped(namespace), Name: name}}, referrer.round)
}

// Exists looks an object up, and confirms its absence.
func (v *View) Exists(kind schema.GroupKind, namespace, name string, referrer *Object) Answer {
	switch {
	case v.Get(kind, namespace, name) != nil:
		return Yes
	case v.Current(kind, namespace, name, referrer):
		return No
	}
	return Unknown
}

// Settled reports whether the object has been seen a second time, so that it is not a passing state.
func (v *View) Settled(o *Object) bool {
	return !v.Live || v.readAfter(Want{Resource: o.Resource, Scope: Scope{Namespace: o.Namespace, Name: o.Name}, Body: o.Body != nil}, 0)
}

func (v *View) readAfter(want Want, round uint8) bool {
	switch {
	case !v.Live && want.Name != "" && want.Resource.Get(want.Namespace, want.Name) != nil: // A dump has it, whatever else it lacks.
		return true
	case !v.Live && (Redacted(want.Name) || Redacted(want.Namespace)):
		v.blind[report.Gap{Resource: want.Resource.Name(), Cause: "a reference to one was redacted"}] = true
		return false
	case !v.Live && strings.Contains(want.Namespace, "*"): // No namespace can have that name, so none was left out.
		return true
	case !v.readable(want.Resource, want.Namespace):
		return false
	}
	if at, read := want.Resource.lastRead(want.Namespace, want.Name); !v.Live || read && at > round {
		return true
	}
	v.wants[want] = true
	return false
}

func (v *View) rediscovered(referrer *Object) bool {
	if v.Live && v.discovered <= referrer.round {
		v.rediscover = true
		return false
	}
	return true
}

// readable reports whether nothing has failed for a kind in a namespace.
func (v *View) readable(r *Resource, namespace string) bool {
	failure, failed := r.failure(namespace)
	if failure.Quiet {
		v.blind[report.Gap{Resource: r.Name(), Cause: failure.Cause}] = true
	}
	return !failed
}

// The causes of gaps that more than one source has.
const (
	NotInDump = "the dump has none, and may have left them out"
	NotServed = "its CustomResourceDefinition exists, but no version of it is being served"
)

// Unavailable is the cause of a gap for the group of an APIService that is down.
func Unavailable(apiService string) string {
	return "APIService " + apiService + " is unavailable, so its kinds are unknown"
}

// unserved reports whether a kind that is not in the snapshot is known not to exist.
func (v *View) unserved(kind schema.GroupKind) bool {
	if v.Partial {
		v.blind[report.Gap{Resource: guessResource(kind), Cause: NotInDump}] = true
	}
	return !v.mayHide(kind.Group)
}

// mayHide reports whether an API group could have kinds that the snapshot has never heard of.
func (s *Snapshot) mayHide(group string) bool {
	_, failed := s.undiscovered[group]
	return failed || s.Partial
}

// Gaps returns whatever could not be read, and whatever was out of sight that a question hung on.
func (v *View) Gaps() []report.Gap {
	gaps := slices.AppendSeq(slices.Clone(v.Dump.Gaps), maps.Keys(v.blind))
	for group, cause := range v.undiscovered {
		gaps = append(gaps, report.Gap{Resource: schema.GroupResource{Group: group, Resource: "*"}.String(), Cause: cause})
	}
	for _, r := range v.resources {
		for namespace, failure := range r.failures {
			if !failure.Quiet {
				gaps = append(gaps, report.Gap{Resource: r.Name(), Namespace: namespace, Cause: failure.Cause})
			}
		}
	}
	slices.SortFunc(gaps, func(a, b report.Gap) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Cause, b.Cause))
	})
	return gaps
}

// Sees reports, without asking for anything, whether an object of a kind in a namespace would have been seen.
func (s *Snapshot) Sees(kind schema.GroupKind, namespace string) bool {
	if r := s.resources[kind]; r != nil {
		return r.Listed(namespace)
	}
	return !s.mayHide(kind.Group)
}

// Undiscovered returns the API groups whose discovery failed, sorted.
func (s *Snapshot) Undiscovered() []string { return slices.Sorted(maps.Keys(s.undiscovered)) }
