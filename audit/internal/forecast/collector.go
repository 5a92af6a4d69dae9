package forecast

import (
	"container/heap"
	"slices"

	"auditor/audit/internal/graph"
)

// node is an object in one simulated deletion.
type node struct {
	*graph.Object
	refs []ref
	// blockers counts the references to it that block its foreground deletion.
	blockers int
	// waiting and orphaning stand for the collector's two finalizers.
	deleting, waiting, orphaning, gone bool
	// wasWaiting stays set, as it does in the collector's own graph.
	wasWaiting bool
	queued     bool
	// why says what made it go.
	why string
}

type ref struct {
	graph.Owner
	removed bool
}

// collector plays the garbage collector's rules, and those of the controllers that finish a deletion, in one order.
type collector struct {
	snapshot *graph.Snapshot
	nodes    map[*graph.Object]*node
	queue    queue
	// priority orders the queue, given how many items were queued before.
	priority func(n *node, sequence int) uint64
	sequence int
	// terminating holds every node whose deletion has begun, in order.
	terminating []*node
	// ordered is set once an outcome could depend on the order of work.
	ordered bool
}

func (c *collector) node(o *graph.Object) *node {
	n := c.nodes[o]
	if n != nil {
		return n
	}
	n = &node{Object: o, deleting: o.Deletion != nil}
	n.waiting = n.deleting && slices.Contains(o.Finalizers, graph.ForegroundFinalizer)
	n.wasWaiting = n.waiting
	for _, owner := range o.Owners {
		n.refs = append(n.refs, ref{Owner: c.snapshot.Resolve(o, owner)})
	}
	for _, dependent := range c.snapshot.Dependents(o) {
		for _, owner := range dependent.Owners {
			if owner.UID == o.UID && owner.Blocking {
				n.blockers++
			}
		}
	}
	c.nodes[o] = n
	if n.deleting {
		c.terminating = append(c.terminating, n)
	}
	return n
}

// dependents returns the nodes that still have a reference to n.
func (c *collector) dependents(n *node) []*node {
	var dependents []*node
	for _, o := range c.snapshot.Dependents(n.Object) {
		if dependent := c.node(o); !dependent.gone && slices.ContainsFunc(dependent.refs, func(r ref) bool { return r.UID == n.UID && !r.removed }) {
			dependents = append(dependents, dependent)
		}
	}
	return dependents
}

func (c *collector) enqueue(nodes ...*node) {
	for _, n := range nodes {
		if !n.queued {
			n.queued = true
			c.sequence++
			heap.Push(&c.queue, queued{n, c.priority(n, c.sequence)})
		}
	}
}

// run works until nothing more happens.
func (c *collector) run() {
	for progress := true; progress; {
		for c.queue.Len() > 0 {
			n := heap.Pop(&c.queue).(queued).node
			n.queued = false
			c.process(n)
		}
		progress = false
		for i := 0; i < len(c.terminating); i++ { // Finishing one can add to the list.
			progress = c.finish(c.terminating[i]) || progress
		}
	}
}

// delete is a DELETE request. Its cascade replaces that of any earlier one.
func (c *collector) delete(n *node, cascade Cascade, why string) {
	if n.gone {
		return
	}
	if !n.deleting {
		n.deleting = true
		c.terminating = append(c.terminating, n)
	}
	if n.why == "" {
		n.why = why
	}
	n.waiting, n.orphaning = cascade == Foreground, cascade == Orphan
	for _, content := range c.snapshot.Contents(n.Object) {
		if inner := c.node(content); !inner.deleting {
			c.delete(inner, Background, "it goes with "+n.String())
		}
	}
	if n.waiting {
		n.wasWaiting, c.ordered = true, true
		c.enqueue(c.dependents(n)...)
	}
	if !c.finish(n) {
		c.enqueue(n)
	}
}

func (c *collector) process(n *node) {
	switch {
	case n.gone:
	case n.orphaning:
		for _, dependent := range c.dependents(n) {
			c.removeRefs(dependent, func(r ref) bool { return r.UID == n.UID })
		}
		n.orphaning = false
		c.finish(n)
	case n.deleting:
		if n.blockers == 0 {
			n.waiting = false
			c.finish(n)
		}
	default:
		c.judge(n)
	}
}

// judge is the collector's decision on a dependent whose owner has gone or waits for it.
func (c *collector) judge(n *node) {
	solid, waited := false, false
	cause := ""
	lapsed := func(r ref) bool { return r.State != graph.Live || c.node(r.Object).gone || c.node(r.Object).waiting }
	for _, r := range n.refs {
		switch {
		case r.removed:
		case !r.Mappable || r.State == graph.NamespacedOwner || r.State == graph.Unseen:
			return
		case lapsed(r):
			waited = waited || r.State == graph.Live && !c.node(r.Object).gone
			cause = "its owner " + r.Kind + " " + r.Name + " goes"
		default:
			solid = true
		}
	}
	switch dependents := c.dependents(n); {
	case cause == "":
	case solid:
		c.removeRefs(n, lapsed)
	case waited && len(dependents) > 0:
		if slices.ContainsFunc(dependents, func(dependent *node) bool { return dependent.wasWaiting }) {
			for i := range n.refs { // The collector breaks what may be a cycle.
				c.unblock(&n.refs[i])
			}
		}
		c.delete(n, Foreground, cause)
	case slices.Contains(n.Finalizers, graph.OrphanFinalizer):
		c.delete(n, Orphan, cause)
	case slices.Contains(n.Finalizers, graph.ForegroundFinalizer):
		c.delete(n, Foreground, cause)
	default:
		c.delete(n, Background, cause)
	}
}

func (c *collector) removeRefs(n *node, unwanted func(ref) bool) {
	for i := range n.refs {
		if r := &n.refs[i]; !r.removed && unwanted(*r) {
			c.unblock(r)
			r.removed = true
		}
	}
}

func (c *collector) unblock(r *ref) {
	o := c.snapshot.ByUID(r.UID)
	if r.removed || !r.Blocking || o == nil {
		return
	}
	r.Blocking = false
	owner := c.node(o)
	if owner.blockers--; owner.waiting && owner.blockers == 0 {
		c.enqueue(owner)
	}
}

// finish removes a terminating object that nothing holds, and reports whether it did.
func (c *collector) finish(n *node) bool {
	if n.gone || n.why == "" && !n.wasWaiting || n.waiting || n.orphaning || c.holder(n) != "" {
		return false
	}
	n.gone = true
	c.removeRefs(n, func(ref) bool { return true })
	c.enqueue(c.dependents(n)...)
	c.followers(n)
	return true
}

type queued struct {
	node     *node
	priority uint64
}

// queue is a [heap.Interface].
type queue []queued

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].priority < (*q)[j].priority }
func (q *queue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(item any)      { *q = append(*q, item.(queued)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
