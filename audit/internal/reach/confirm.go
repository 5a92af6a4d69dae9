package reach

import "auditor/audit/internal/graph"

// settleUnreached is the second step of [Analyze].
func (t *trace) settleUnreached() {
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
		t.reach(o, link{})
	}
	t.spread()
	// What hangs on a deployer's answer waits for it, as that is usually all there is to read.
	for _, o := range t.unreached() {
		if !t.doubted[o] && !t.confirmIdle(o) {
			t.reach(o, link{})
		}
	}
	t.spread()
}

// unreached narrows its last answer, as an object that is reached stays so.
func (t *trace) unreached() []*graph.Object {
	var objects []*graph.Object
	for _, o := range t.left {
		if !o.Resource.Virtual && !t.reached(o) {
			objects = append(objects, o)
		}
	}
	t.left = objects
	return objects
}

// askDeployers makes a root of the object if a deployer wants it, and reports whether all of them could be asked.
func (t *trace) askDeployers(o *graph.Object) bool {
	if ref, controlled := o.Controller(); controlled && t.seen.ByUID(ref.UID) != nil {
		return true // Its marks are its owner's.
	}
	listed := t.deployers.Lists(o)
	switch {
	case listed == graph.Yes && t.facts.Managed.Match(o) != nil:
		t.reach(o, link{how: "may be managed by a deployment tool: " + t.facts.Managed.Match(o).Reason})
	case listed == graph.Yes:
		t.reach(o, link{how: "is, or may be, managed by a deployment tool such as Helm, Argo CD or Flux"})
	case o.Restored() && !t.deployers.Marked(o) && t.deployers.NamedForCustomResource(o):
		t.assume(o, link{how: "was restored without its owner reference, and is named after a custom resource in its namespace"})
	default:
		return listed == graph.No && t.deployers.InRelease(o) != graph.Unknown
	}
	return true
}

// shelterFrom spares what a dead object names, if that object stays: it holds data, whose key may be among those things,
// or it owns something alive, or someone has allowed it, or only a person can tell that its operator is gone.
func (t *trace) shelterFrom(o *graph.Object) {
	if o.Is(graph.Volume) {
		if claim := t.seen.ClaimOf(o); claim != nil {
			t.reach(o, link{from: claim, how: "is the PersistentVolumeClaim that it is reserved for"})
		}
	}
	switch {
	case o.Is(graph.Claim, graph.Volume, graph.StorageClass) || t.options.Allowed(o):
		t.follow(o)
	case o.Judged():
		t.shelterFromJudged(o)
	case !o.Resource.Builtin && (t.ownsLive[o] || t.operators().of(o) != nil && t.operators().of(o).Inferred):
		t.followUses(o)
	case o.Is(graph.Secret): // Its words are in annotations, which a controller acts on whether or not the Secret is used.
		t.mentionEdges(o, func(edge Edge, targets []*graph.Object) {
			edge.Kind = Coincidence
			t.pass(edge, targets)
		})
	}
}

// confirmIdle reports whether all has been read that could show an unreached object to be alive by itself.
func (t *trace) confirmIdle(o *graph.Object) bool {
	if operator := t.operators().of(o); operator != nil && !t.confirmGone(operator) || t.keptTooLong(o) == graph.Unknown {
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

// groupRead stands for the CRDs of an API group that were read in one round.
type groupRead struct {
	group string
	round uint8
}

// confirmUnusedAPI reports whether every kind in a CRD's API group has been listed since the CRD was.
func (t *trace) confirmUnusedAPI(crd *graph.Object) bool {
	key := groupRead{crd.DefinedGroup(), crd.ReadIn()}
	if sure, asked := t.listedGroups[key]; asked {
		return sure
	}
	sure := true
	for _, sibling := range t.definitions()[key.group] {
		r := t.seen.Defined(sibling)
		sure = r != nil && t.ask.ListedAfter(r.GroupKind, "", "", crd) && sure
	}
	t.listedGroups[key] = sure
	return sure
}
