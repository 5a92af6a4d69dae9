package reach

import "auditor/audit/internal/graph"

// LiveUsers counts the live objects that name o, in a field or in their text, and reports whether the count is sure.
// A workload stands for the ReplicaSets, Jobs and Pods that it made.
func (t *Trace) LiveUsers(o *graph.Object) (int, bool) {
	if !t.ask.SeesUsers(o, t.deadAPI) {
		return 0, false
	}
	users := t.seen.Users(o)
	uses := make(map[string]bool, len(users))
	for _, user := range users {
		uses[user.UID] = true
	}
	var distinct []*graph.Object
	for _, user := range users {
		if ref, _ := user.Controller(); !user.MadeByWorkload() || !uses[ref.UID] {
			distinct = append(distinct, user.Object)
		}
	}
	return t.countAlive(distinct)
}

// LiveDependents is [Trace.LiveUsers] for the objects that o owns.
func (t *Trace) LiveDependents(o *graph.Object) (int, bool) {
	if !t.ask.SeesUsers(o, t.deadAPI) {
		return 0, false
	}
	return t.countAlive(t.seen.Dependents(o))
}

// LiveOwners is [Trace.LiveUsers] for the objects that own o.
func (t *Trace) LiveOwners(o *graph.Object) (int, bool) {
	var owners []*graph.Object
	for _, owner := range t.ask.Owners(o) {
		switch {
		case owner.State == graph.Unseen:
			return 0, false
		case !owner.State.Dangling() && owner.Object != nil:
			owners = append(owners, owner.Object)
		}
	}
	return t.countAlive(graph.Sorted(owners))
}

func (t *Trace) countAlive(objects []*graph.Object) (count int, sure bool) {
	sure = true
	for _, o := range objects {
		answer := t.Alive(o)
		if answer == graph.Yes {
			count++
		}
		sure = sure && answer != graph.Unknown
	}
	return count, sure
}
