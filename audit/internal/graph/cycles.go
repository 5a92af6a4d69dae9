package graph

// Cycle is a set of objects of which each owns all the others, directly or not.
type Cycle struct {
	// Members is sorted.
	Members []*Object
}

// Cycles maps each object that owns itself to its cycle.
func (s *Snapshot) Cycles() map[*Object]*Cycle {
	if s.derived.cycles != nil {
		return s.derived.cycles
	}
	search := cycleSearch{snapshot: s, order: map[*Object]int{}, cycles: map[*Object]*Cycle{}}
	for _, o := range s.Objects() {
		for _, owner := range s.ownedOwners(o) { // Most objects own nothing, and need no entry.
			if _, visited := search.order[owner]; !visited {
				search.visit(owner)
			}
		}
	}
	s.derived.cycles = search.cycles
	return search.cycles
}

// ownedOwners returns the object's live owners that have owners themselves.
func (s *Snapshot) ownedOwners(o *Object) []*Object {
	var owners []*Object
	for _, ref := range o.Owners {
		if owner := s.Resolve(o, ref); owner.State == Live && len(owner.Object.Owners) > 0 {
			owners = append(owners, owner.Object)
		}
	}
	return owners
}

// cycleSearch is Tarjan's search for strongly connected components.
type cycleSearch struct {
	snapshot *Snapshot
	// order holds an object's place on the stack, or finished.
	order  map[*Object]int
	stack  []*Object
	cycles map[*Object]*Cycle
}

const finished = int(^uint(0) >> 1)

// visit returns the lowest place on the stack that can be reached from the object.
func (c *cycleSearch) visit(o *Object) int {
	place := len(c.stack)
	c.order[o] = place
	c.stack = append(c.stack, o)
	lowest := finished
	for _, owner := range c.snapshot.ownedOwners(o) {
		reached, visited := c.order[owner]
		if !visited {
			reached = c.visit(owner)
		}
		lowest = min(lowest, reached)
	}
	if lowest < place {
		return lowest
	}
	var cycle *Cycle
	if lowest == place {
		cycle = &Cycle{Members: Sorted(c.stack[place:])}
	}
	for _, member := range c.stack[place:] {
		c.order[member] = finished
		if cycle != nil {
			c.cycles[member] = cycle
		}
	}
	c.stack = c.stack[:place]
	return finished
}
