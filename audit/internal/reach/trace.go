package reach

import (
	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/graph"
)

// trace spreads life over the snapshot. Nothing changes it once [Analyze] has returned.
type trace struct {
	*Survey
	// needed holds the sure roots and all that life has reached, except running workloads, which are most of a cluster.
	needed map[*graph.Object]link
	// assumed holds the objects that were taken to be alive before anything reached them.
	assumed map[*graph.Object]link
	// doubted holds what would be alive if something that could not be read turned out so.
	doubted map[*graph.Object]bool
	// coincidences holds the source of the first [Coincidence] edge that led to each object.
	coincidences map[*graph.Object]*graph.Object
	// ownsLive holds the objects that their dependents do not keep alive, although those are alive.
	ownsLive map[*graph.Object]bool
	// neededAPIs holds, for each API group, the first live object that needs it.
	neededAPIs map[string]*graph.Object
	// stale holds the Endpoints and EndpointSlices whose targets are all gone, and deadEnds the Services that have no others.
	stale    map[*graph.Object]bool
	deadEnds map[*graph.Object][]*graph.Object
	reading  func(*graph.Resource) *facts.Reading
	// left holds at least the objects that have not been reached.
	left []*graph.Object

	flow     flow
	queue    []*graph.Object
	followed map[*graph.Object]bool
	passed   map[passage]bool
	// listedGroups holds the answers of [trace.confirmUnusedAPI].
	listedGroups map[groupRead]bool
}

// link says why an object is alive. For a root, from is nil and how completes "It ..."; otherwise it completes "From ...".
type link struct {
	from *graph.Object
	how  string
	// needsOperator is set on a root that is alive only while its operator is.
	needsOperator bool
	// sheltered is set if the object is spared only for the sake of a dead one that stays.
	sheltered bool
}

// flow is what is being spread along the edges.
type flow uint8

const (
	_ flow = iota // Life itself, with which a trace begins.
	// shelter spreads from objects that are dead but stay, and only to what they use.
	shelter
	doubt
)

// passage is one flow along one kind of edge to one set of targets. Repeating it would change nothing.
type passage struct {
	targets targetSet
	kind    EdgeKind
	flow    flow
}

func newTrace(s *Survey) *trace {
	return &trace{
		Survey: s, reading: memo(s.facts.Reading), needed: map[*graph.Object]link{}, assumed: map[*graph.Object]link{},
		doubted: map[*graph.Object]bool{}, coincidences: map[*graph.Object]*graph.Object{}, ownsLive: map[*graph.Object]bool{},
		neededAPIs: map[string]*graph.Object{}, followed: map[*graph.Object]bool{}, passed: map[passage]bool{},
		listedGroups: map[groupRead]bool{}, left: s.seen.Objects(),
	}
}

func (t *trace) isNeeded(o *graph.Object) bool {
	if o.Runs() {
		return true
	}
	_, needed := t.needed[o]
	return needed
}

func (t *trace) reached(o *graph.Object) bool {
	if t.isNeeded(o) {
		return true
	}
	_, assumed := t.assumed[o]
	return assumed
}

// Unreached returns the objects that nothing shows, or assumes, to be alive. It asks for nothing to be read.
func (r *Result) Unreached() []*graph.Object { return r.trace.left }

// reach passes the current flow to an object.
func (t *trace) reach(o *graph.Object, by link) {
	switch {
	case o == nil || o == by.from || t.isNeeded(o):
		return
	case by.from != nil && by.from.Is(graph.ServiceAccount) && o.InvalidToken(): // Its account goes on listing it.
		return
	case t.flow == shelter && t.shelters(o, by.from): // A cycle keeps nothing alive, as between a claim and its own volume.
		return
	case t.flow == doubt:
		t.doubted[o] = true
	default:
		by.sheltered = t.flow == shelter
		t.needed[o] = by
	}
	t.enqueue(o)
}

// shelters reports whether other is spared only for the sake of o.
func (t *trace) shelters(o, other *graph.Object) bool {
	for by := t.needed[other]; by.sheltered; by = t.needed[by.from] {
		if by.from == o {
			return true
		}
	}
	return false
}

func (t *trace) assume(o *graph.Object, by link) {
	if !t.reached(o) {
		t.assumed[o] = by
		t.enqueue(o)
	}
}

func (t *trace) enqueue(o *graph.Object) {
	if !t.followed[o] {
		t.followed[o] = true
		t.queue = append(t.queue, o)
	}
}

// spread follows edges until nothing new is reached. Going breadth first keeps the explanations short.
func (t *trace) spread() {
	for i := 0; i < len(t.queue); i++ {
		t.follow(t.queue[i])
	}
	t.queue = t.queue[:0]
}
