package graph

import (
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

// Asker answers the questions that may need more reading. What more reading would settle is noted as a [Want], and what
// cannot be settled is noted as a gap. In both cases the answer for now is false, or [Unknown].
type Asker struct {
	// Seen is what has been read so far.
	Seen *Snapshot
	// WaiveSecrets lets an object be called unused although Secrets, whose annotations might name it, are unreadable.
	WaiveSecrets bool

	wants      map[Want]bool
	rediscover bool
	blind      map[report.Gap]bool
	seesAll    map[bool]Answer
	bodies     map[Want]bool
	// workloads holds the answers of [Asker.WorkloadsListedAfter].
	workloads map[namespaceRound]bool
}

// Unjudged makes a gap of the questions that a check could not answer, for a cause other than a kind that was not read.
func (a *Asker) Unjudged(cause string) { a.blind[report.Gap{Resource: "*", Cause: cause}] = true }

// Listed reports whether every object of a kind in a namespace ("" for all) has been seen.
// That is so for a kind that the cluster is known not to serve.
func (a *Asker) Listed(kind schema.GroupKind, namespace string) bool {
	r := a.Seen.resources[kind]
	if r == nil {
		return a.unserved(kind)
	}
	if !a.readable(r, namespace) {
		return false
	}
	if _, read := r.lastRead(namespace, ""); !read {
		a.wants[Want{Resource: r, Scope: Scope{Namespace: r.scoped(namespace)}}] = true
		return false
	}
	return true
}

// Bodies reports whether every object of a kind in a namespace ("" for all) has been read in full.
func (a *Asker) Bodies(kind schema.GroupKind, namespace string) bool {
	r := a.Seen.resources[kind]
	if r == nil {
		return a.unserved(kind)
	}
	want := Want{Resource: r, Scope: Scope{Namespace: r.scoped(namespace)}, Body: true}
	complete, asked := a.bodies[want]
	if !asked {
		complete = a.readable(r, namespace) && a.haveBodies(want)
		a.bodies[want] = complete
	}
	return complete
}

func (a *Asker) haveBodies(want Want) bool {
	if _, read := want.Resource.lastRead(want.Namespace, ""); !read {
		a.wants[want] = true
		return false
	}
	objects := want.Resource.All()
	if want.Namespace != "" {
		objects = slices.Values(want.Resource.In(want.Namespace))
	}
	complete := true
	for o := range objects {
		complete = a.Body(o) && complete
	}
	return complete
}

// Body reports whether the object has been read in full.
func (a *Asker) Body(o *Object) bool {
	return a.bodyIn(o, Scope{Namespace: o.Namespace, Name: o.Name})
}

// BodyAmong is [Asker.Body] for an object that is best fetched with all others that match a label selector.
func (a *Asker) BodyAmong(o *Object, selector string) bool {
	scope := Scope{Namespace: o.Namespace, Selector: selector}
	if o.Body != nil || o.Resource.selected[scope] || o.Resource.selected[Scope{Selector: selector}] {
		return a.Body(o) // If the shared list did not bring it, it is new, its labels have changed or it is gone.
	}
	return a.bodyIn(o, scope)
}

func (a *Asker) bodyIn(o *Object, scope Scope) bool {
	if o.Body == nil && a.readable(o.Resource, o.Namespace) {
		a.wants[Want{Resource: o.Resource, Scope: scope, Body: true}] = true
	}
	return o.Body != nil
}

// ListedAfter reports whether the named object (with no name, the whole namespace) was listed after the object that
// refers to it. Lists are taken at different moments, so nothing is absent until this holds.
func (a *Asker) ListedAfter(kind schema.GroupKind, namespace, name string, referrer *Object) bool {
	return a.listedAfter(kind, namespace, name, referrer.round)
}

func (a *Asker) listedAfter(kind schema.GroupKind, namespace, name string, round uint8) bool {
	r := a.Seen.resources[kind]
	if r == nil {
		return a.unserved(kind) && a.discoveredAfter(round)
	}
	return a.readAfter(Want{Resource: r, Scope: Scope{Namespace: r.scoped(namespace), Name: name}}, round)
}

// ReadIn returns the round in which the object was read, which is all that [Asker.ListedAfter] takes from a referrer.
func (o *Object) ReadIn() uint8 { return o.round }

// Exists looks an object up, and confirms its absence.
func (a *Asker) Exists(kind schema.GroupKind, namespace, name string, referrer *Object) Answer {
	switch {
	case a.Seen.Get(kind, namespace, name) != nil:
		return Yes
	case a.ListedAfter(kind, namespace, name, referrer):
		return No
	}
	return Unknown
}

// SeenTwice reports whether the object has been seen a second time, so that it is not a passing state.
func (a *Asker) SeenTwice(o *Object) bool {
	want := Want{Resource: o.Resource, Scope: Scope{Namespace: o.Namespace, Name: o.Name}, Body: o.Body != nil}
	return !a.Seen.Live || a.readAfter(want, o.Resource.firstRound)
}

func (a *Asker) readAfter(want Want, round uint8) bool {
	switch {
	case !a.Seen.Live && want.Name != "" && want.Resource.Get(want.Namespace, want.Name) != nil: // A dump has it, whatever else it lacks.
		return true
	case !a.Seen.Live && (Redacted(want.Name) || Redacted(want.Namespace)):
		a.blind[report.Gap{Resource: want.Resource.Name(), Cause: "a reference to one was redacted"}] = true
		return false
	case !a.Seen.Live && strings.Contains(want.Namespace, "*"): // No namespace can have that name, so none was left out.
		return true
	case !a.readable(want.Resource, want.Namespace):
		return false
	}
	if at, read := want.Resource.lastRead(want.Namespace, want.Name); !a.Seen.Live || read && at > round {
		return true
	}
	a.wants[want] = true
	return false
}

func (a *Asker) discoveredAfter(round uint8) bool {
	if a.Seen.Live && a.Seen.discovered <= round {
		a.rediscover = true
		return false
	}
	return true
}

// readable reports whether nothing has failed for a kind in a namespace.
func (a *Asker) readable(r *Resource, namespace string) bool {
	failure, failed := r.failure(namespace)
	if failure.Quiet {
		a.blind[report.Gap{Resource: r.Name(), Cause: failure.Cause}] = true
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
func (a *Asker) unserved(kind schema.GroupKind) bool {
	if a.Seen.Partial {
		a.blind[report.Gap{Resource: guessResource(kind), Cause: NotInDump}] = true
	}
	return !a.Seen.mayHide(kind.Group)
}
