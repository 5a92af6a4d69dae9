package reach

import (
	"slices"

	"auditor/audit/internal/graph"
)

// complete is the second step of tracing. It runs once.
func (t *Trace) complete() {
	if t.completed {
		return
	}
	t.completed = true
	var unsure []*graph.Object
	for _, o := range t.unreached() {
		if !t.askDeployers(o) {
			unsure = append(unsure, o)
		}
	}
	t.spread()

	t.flow = shelter
	for _, o := range t.unreached() {
		t.shelterFrom(o)
	}
	t.spread()

	t.flow = doubt
	for _, o := range unsure {
		t.reach(o, nil, "")
	}
	t.spread()
	// What hangs on a deployer's answer waits for it, as that is usually all there is to read.
	for _, o := range t.unreached() {
		if !t.doubted[o] && !t.confirmIdle(o) {
			t.reach(o, nil, "")
		}
	}
	t.spread()
}

func (t *Trace) unreached() []*graph.Object {
	var objects []*graph.Object
	for _, o := range t.seen.Objects() {
		if !o.Resource.Virtual && !t.reached(o) {
			objects = append(objects, o)
		}
	}
	return objects
}

// askDeployers makes a root of the object if a deployer wants it, and reports whether all of them could be asked.
func (t *Trace) askDeployers(o *graph.Object) bool {
	if ref, controlled := o.Controller(); controlled && t.seen.ByUID(ref.UID) != nil {
		return true // Its marks are its owner's.
	}
	listed := t.deployers.Lists(o)
	switch {
	case listed == graph.Yes:
		t.reach(o, nil, "is wanted by a live deployer, or may be")
	case o.Restored() && !t.deployers.Marked(o) && t.deployers.NamedForCustomResource(o):
		t.assume(o, nil, "was restored without its owner reference, and is named for a custom resource beside it")
	default:
		return listed == graph.No && t.deployers.InRelease(o) == graph.No
	}
	return true
}

// shelterFrom spares what a dead object names, if that object stays: it holds data, whose key may be among those things,
// or it owns something alive, or someone has allowed it.
func (t *Trace) shelterFrom(o *graph.Object) {
	if o.Is(graph.Volume) {
		if claim := t.seen.ClaimOf(o); claim != nil {
			t.reach(o, claim, "is the claim that it is reserved for")
		}
	}
	switch {
	case o.Is(graph.Claim, graph.Volume, graph.StorageClass) || t.options.Allowed(o):
		t.follow(o)
	case o.Judged():
		t.shelterFromJudged(o)
	case t.holding[o] && !o.Resource.Builtin:
		t.followNames(o)
	case o.Is(graph.Secret): // Its words are in annotations, which a controller acts on whether or not the Secret is used.
		t.followMentions(o, false)
	}
}

// confirmIdle reports whether all has been read that could show an unreached object to be alive by itself.
func (t *Trace) confirmIdle(o *graph.Object) bool {
	if operator := t.operators.of(o); operator != nil && !t.confirmGone(operator) {
		return false
	}
	switch {
	case o.Is(graph.CRD):
		return t.confirmUnusedAPI(o)
	case serves(o):
		return t.confirmServesNothing(o)
	case !o.Is(Bodies...):
		return true
	case !t.ask.Body(o):
		return false
	case graph.DetailOf[graph.Selecting](o) != nil:
		return t.confirmSelectsNothing(o)
	}
	if volume := graph.DetailOf[graph.Storage](o); volume != nil && volume.Claim.Name != "" {
		return t.ask.ListedAfter(graph.Claim, volume.Claim.Namespace, volume.Claim.Name, o)
	}
	sure := true
	for _, use := range servedBy(o) {
		sure = t.ask.Exists(use.Kind, use.Namespace, use.Name, o) != graph.Unknown && sure
	}
	return sure
}

// confirmUnusedAPI reports whether every kind in a CRD's API group has been listed since the CRD was.
func (t *Trace) confirmUnusedAPI(crd *graph.Object) bool {
	sure := true
	for _, sibling := range t.definitions[definedGroup(crd)] {
		r := t.seen.Defined(sibling)
		sure = r != nil && t.ask.ListedAfter(r.GroupKind, "", "", crd) && sure
	}
	return sure
}

// confirmDead answers for an object that life has not reached. Only now is everything read that could name it.
func (t *Trace) confirmDead(o *graph.Object) graph.Answer {
	// Some Secrets are found by their type, which is not in the metadata.
	if t.doubted[o] || !all(t.ask.SeesUsers(o, t.deadAPI), !o.Is(graph.Secret) || t.ask.Body(o)) {
		return graph.Unknown
	}
	return graph.No
}

// deadAPI reports whether an API group that does not answer has nothing left to serve it. It then has no objects that
// could use anything, and must not hide the other remains of its add-on.
func (t *Trace) deadAPI(group string) bool {
	dead := false
	for o := range t.seen.Each(graph.APIService) {
		if definedGroup(o) != group {
			continue
		}
		services := o.CalledServices()
		if dead = len(services) > 0 && t.confirmUnserved(o, services[0]); !dead {
			break
		}
	}
	return dead
}

// confirmUnserved reports whether a Service that the API server calls is known to be missing, or to have nothing behind it.
func (t *Trace) confirmUnserved(caller *graph.Object, use graph.Use) bool {
	if service := t.seen.Get(graph.Service, use.Namespace, use.Name); service != nil {
		return t.Backed(service) == graph.No
	}
	return t.ask.Exists(graph.Service, use.Namespace, use.Name, caller) == graph.No
}

// restsOnOperator reports whether the object is alive only as long as some operator is.
func (t *Trace) restsOnOperator(o *graph.Object) bool {
	path := t.path(o)
	return slices.Contains([]string{hasRights, customResource}, path[len(path)-1].how)
}

// confirmGone reports whether all has been read that could show the operator to be there after all.
func (t *Trace) confirmGone(operator *Operator) bool {
	if operator.confirmed != graph.Unknown {
		return operator.confirmed == graph.Yes
	}
	a, part := operator.account, operator.DeadPart
	sure := all(
		t.confirmWorkloads(a.namespace, part), t.ask.SeenTwice(part), t.ask.Bodies(graph.Lease, a.namespace),
		t.ask.Exists(graph.ServiceAccount, a.namespace, a.name, part) != graph.Unknown,
		a.object == nil || t.ask.Listed(graph.Secret, a.namespace),
	)
	if part.Is(graph.RoleBinding, graph.ClusterRoleBinding) {
		sure = t.deployers.Lists(part) == graph.No && sure
	}
	for _, use := range servedBy(part) {
		sure = t.ask.Exists(use.Kind, use.Namespace, use.Name, part) != graph.Unknown && sure
	}
	for _, h := range operator.hooks {
		sure = t.confirmUnserved(h.caller, h.target) && sure
	}
	sure = (a.object == nil || t.confirmCustomResources(a.namespace)) && sure
	for _, r := range t.kindsOf(a) {
		sure = t.ask.Bodies(r.GroupKind, "") && sure
	}
	if operator.confirmed = graph.No; sure {
		operator.confirmed = graph.Yes
	}
	return sure
}
