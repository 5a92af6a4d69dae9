package reach

import (
	"maps"
	"slices"
	"time"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
)

// Options are the settings that bear on what is alive.
type Options struct {
	// LockStaleAfter is how long a lock or a status may go unwritten before its writer counts as gone.
	LockStaleAfter time.Duration
	// Allowed reports whether a user has said that the object is wanted.
	Allowed func(*graph.Object) bool
}

// Trace holds what is alive, for one round of questions.
type Trace struct {
	seen      *graph.Snapshot
	ask       *graph.Asker
	facts     *facts.Facts
	deployers *deployer.Judge
	options   Options

	// needed holds the sure roots and all that life has reached, except running workloads, which are most of a cluster.
	needed map[*graph.Object]link
	// assumed holds the objects that were taken to be alive before anything reached them.
	assumed map[*graph.Object]link
	// doubted holds what would be alive if something that could not be read turned out so.
	doubted map[*graph.Object]bool
	// mentioned maps an object to one that has its name in a place too unrelated to count as use.
	mentioned map[*graph.Object]*graph.Object
	// holding holds the objects that are not kept alive by their dependents, although those are.
	holding map[*graph.Object]bool
	// followed holds what has been queued, in the current flow, to have its edges followed.
	followed map[*graph.Object]bool
	queue    []*graph.Object
	flow     flow
	// completed is set once the second step has run.
	completed bool

	names       *nameIndex
	servers     map[*graph.Object][]*graph.Object
	access      *access
	operators   *operators
	controllers map[controllerKey]controller
	// definitions holds the CRDs of each API group, and neededAPIs the groups that something alive needs.
	definitions            map[string][]*graph.Object
	neededAPIs             map[string]*graph.Object
	running                map[string]*graph.PodIndex
	manualSlices           map[*graph.Object][]*graph.Object
	customIn               func(namespace string) *customResources
	confirmCustomResources func(namespace string) bool
	reading                func(*graph.Resource) *facts.Reading
	// stale holds the Endpoints and EndpointSlices whose targets are all gone, and deadEnds the Services that have no others.
	stale    map[*graph.Object]bool
	deadEnds map[*graph.Object][]*graph.Object
}

// link says why an object is alive. For a root, from is nil and how completes "It ..."; otherwise it completes "From ...".
type link struct {
	from *graph.Object
	how  string
}

// flow is what is being spread along the edges.
type flow int

const (
	life flow = iota
	// shelter spreads from objects that are dead but stay. It only goes to what they need, so it cannot return to them.
	shelter
	doubt
)

// New traces what is alive.
func New(ask *graph.Asker, known *facts.Facts, deployers *deployer.Judge, options Options) *Trace {
	t := &Trace{
		flow: life, seen: ask.Seen, ask: ask, facts: known, deployers: deployers, options: options,
		needed: map[*graph.Object]link{}, assumed: map[*graph.Object]link{}, doubted: map[*graph.Object]bool{},
		mentioned: map[*graph.Object]*graph.Object{}, followed: map[*graph.Object]bool{}, holding: map[*graph.Object]bool{},
		neededAPIs: map[string]*graph.Object{}, running: map[string]*graph.PodIndex{}, controllers: map[controllerKey]controller{},
	}
	t.names, t.servers, t.definitions = indexNames(ask.Seen), indexServers(ask.Seen), indexDefinitions(ask.Seen)
	t.manualSlices, t.customIn, t.confirmCustomResources = indexManualSlices(t.seen), memo(t.indexCustom), memo(t.readCustomResources)
	t.reading = memo(known.Reading)
	indexDeclaredServers(t.seen, t.servers)
	t.access = indexAccess(ask.Seen, known, slices.Sorted(maps.Keys(t.definitions)))
	t.operators = t.suspectOperators()
	t.findStaleEndpoints()
	t.startFromWorkloads()
	t.startFromRoots()
	t.startFromInstallations()
	return t
}

// Alive says whether the object is alive. To answer No, it has everything read that could use the object.
func (t *Trace) Alive(o *graph.Object) graph.Answer {
	if !t.isNeeded(o) && t.awaitsBody(o) {
		return graph.Unknown
	}
	if !t.reached(o) {
		t.complete()
	}
	switch {
	case !t.reached(o):
		return t.confirmDead(o)
	case t.operators.unseen && t.restsOnOperator(o):
		return graph.Unknown
	}
	return graph.Yes
}

// Needed is [Trace.Alive] without assumptions about the object itself: whether it does work, or something alive uses it.
func (t *Trace) Needed(o *graph.Object) graph.Answer {
	if answer := t.NeededAsRead(o); answer != graph.No {
		return answer
	}
	return t.confirmDead(o)
}

// NeededAsRead is [Trace.Needed] for a caller that has everything read itself, and weighs the gaps by its own rules.
func (t *Trace) NeededAsRead(o *graph.Object) graph.Answer {
	if !t.isNeeded(o) {
		t.complete()
	}
	switch {
	case t.isNeeded(o):
		return graph.Yes
	case t.doubted[o]:
		return graph.Unknown
	}
	return graph.No
}

// SeenNeeded is [Trace.Needed] by what has been traced so far. It asks the reader for nothing.
func (t *Trace) SeenNeeded(o *graph.Object) bool { return t.isNeeded(o) }

// Mentioner returns an object that has the object's name in a place too unrelated to count as use, or nil.
func (t *Trace) Mentioner(o *graph.Object) *graph.Object { return t.mentioned[o] }

func (t *Trace) isNeeded(o *graph.Object) bool {
	_, needed := t.needed[o]
	return needed || o.Runs()
}

func (t *Trace) reached(o *graph.Object) bool {
	_, assumed := t.assumed[o]
	return assumed || t.isNeeded(o)
}

// reach passes the current flow to an object.
func (t *Trace) reach(o, from *graph.Object, how string) {
	if o == nil || o == from || t.isNeeded(o) {
		return
	}
	if from != nil && from.Is(graph.ServiceAccount) && o.InvalidToken() { // Its account goes on listing it.
		return
	}
	if t.flow == doubt {
		t.doubted[o] = true
	} else {
		t.needed[o] = link{from, how}
	}
	t.enqueue(o)
}

func (t *Trace) assume(o, from *graph.Object, how string) {
	if !t.reached(o) {
		t.assumed[o] = link{from, how}
		t.enqueue(o)
	}
}

func (t *Trace) enqueue(o *graph.Object) {
	if !t.followed[o] {
		t.followed[o] = true
		t.queue = append(t.queue, o)
	}
}

// spread follows edges until nothing new is reached. Going breadth first keeps the explanations short.
func (t *Trace) spread() {
	for i := 0; i < len(t.queue); i++ {
		t.follow(t.queue[i])
	}
	t.queue = t.queue[:0]
}
