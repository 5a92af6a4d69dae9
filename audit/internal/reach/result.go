package reach

import "auditor/audit/internal/graph"

// Standing is the answer to "is it alive?".
type Standing uint8

// The standings. Unknown is the zero value, so that it cannot be mistaken for another.
const (
	Unknown Standing = iota
	// Alive means that it does work, or that something alive uses it.
	Alive
	// Assumed means that nothing was seen to use it, but that nothing would show it if something did. It is never reported as unused.
	Assumed
	Dead
)

// Result holds the standing of every object, for one round of questions.
type Result struct {
	*Survey
	trace *trace
}

// Verdict is one object's standing, with what shows it.
type Verdict struct {
	Standing Standing
	// UsersUnread is set on [Unknown] if nothing is in doubt but that some kind, which might use the object, could not be read.
	UsersUnread bool
	// Coincidence is an object, alive or there to stay, that has this one's name where that is too little to count as use.
	Coincidence *graph.Object
	// Operator is the removed operator that left a dead object, or nil.
	Operator *Operator
	// Spent is set if it does no work although its owner may live: an invalidated token, a replaced Pod, or addresses that lead nowhere.
	Spent bool

	object *graph.Object
	trace  *trace
}

// Analyze traces what is alive. Whatever a verdict hangs on that has not been read becomes a want of the survey's round.
func Analyze(s *Survey) *Result {
	t := newTrace(s)
	t.findStaleEndpoints()
	t.startFromWorkloads()
	t.startFromRoots()
	t.startFromInstallations()
	t.settleUnreached()
	t.unreached() // This narrows t.left, which the checks go through.
	return &Result{Survey: s, trace: t}
}

// Of says whether the object is alive. Before it answers [Dead], it has everything read that could use the object.
func (r *Result) Of(o *graph.Object) Verdict {
	t := r.trace
	v := Verdict{Coincidence: t.coincidences[o], object: o, trace: t}
	switch {
	case !t.isNeeded(o) && t.awaitsBody(o):
	case t.operators().unseen && t.needsOperator(o), len(t.operators().unsure) > 0 && t.needsUnsureOperator(o):
		v.UsersUnread = !t.isNeeded(o) && !t.doubted[o]
	case t.isNeeded(o):
		v.Standing = Alive
	case t.reached(o) || outlastsOwner(o):
		v.Standing = Assumed
	default:
		return r.WithoutAssumption(o)
	}
	return v
}

// WithoutAssumption is [Result.Of] for an object that other evidence speaks against, such as a missing owner. It is never [Assumed].
func (r *Result) WithoutAssumption(o *graph.Object) Verdict {
	t := r.trace
	v := Verdict{Coincidence: t.coincidences[o], Spent: t.spent(o), object: o, trace: t}
	if t.isNeeded(o) {
		v.Standing = Alive
	}
	if v.Standing == Alive || t.doubted[o] {
		return v
	}
	typeKnown := !o.Is(graph.Secret) || t.ask.Body(o) // Some Secrets are found by their type, which is not in the metadata.
	if usersRead := t.ask.SeesUsers(o, t.deadAPI); usersRead && typeKnown {
		v.Standing, v.Operator = Dead, t.goneOperatorOf(o)
	} else {
		v.UsersUnread = typeKnown
	}
	return v
}

// Lives is the standing as an answer, in which an assumption is a yes.
func (v Verdict) Lives() graph.Answer {
	switch v.Standing {
	case Alive, Assumed:
		return graph.Yes
	case Dead:
		return graph.No
	default:
		return graph.Unknown
	}
}

// Assumed reports whether the object is taken to be alive without evidence. It may be [Unknown] too, if its operator is out of sight.
func (v Verdict) Assumed() bool {
	_, assumed := v.trace.assumed[v.object]
	return assumed && v.Standing != Alive || v.Standing == Assumed
}

// PartsOf returns what the objects use or own, directly or not, that is not alive anyway. It maps each part to one of them.
func (r *Result) PartsOf(wholes []*graph.Object) map[*graph.Object]*graph.Object {
	parts, passed := map[*graph.Object]*graph.Object{}, map[targetSet]bool{}
	for _, whole := range wholes {
		queue := []*graph.Object{whole}
		add := func(_ Edge, targets []*graph.Object) {
			if len(targets) > 1 {
				if passed[&targets[0]] {
					return
				}
				passed[&targets[0]] = true
			}
			for _, o := range targets {
				if o != whole && parts[o] == nil && !r.trace.isNeeded(o) {
					parts[o], queue = whole, append(queue, o)
				}
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			r.strongEdges(queue[0], add)
			r.weakEdges(queue[0], add)
			add(Edge{}, r.seen.Dependents(queue[0]))
		}
	}
	return parts
}

// StaleEndpoints returns a selectorless Service's Endpoints and EndpointSlices, if all that they lead to is gone.
func (r *Result) StaleEndpoints(service *graph.Object) []*graph.Object {
	return r.trace.deadEnds[service]
}
