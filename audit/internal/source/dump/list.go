package dump

import (
	"bytes"
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// document gathers a value that may be a list. kubectl writes "items" before "kind", and a custom resource
// may have a field of that name, so items are held until the document ends or outgrows any object.
type document struct {
	value // all but the items
	r     *reader
	// array is set once "items" is known to be one.
	array     bool
	held      []value
	heldBytes int
	// large is set when items are no longer held, but passed on as they come.
	large bool
	spool *spool
	// number counts the lists of the file, from 1. It is set with the first item.
	number int
}

// add takes the next item. It keeps no reference to item.Members.
func (d *document) add(item *value) error {
	if d.large {
		return d.pass(item)
	}
	kept := *item
	kept.Members = bytes.Clone(item.Members)
	d.held = append(d.held, kept)
	const overhead = 32
	if d.heldBytes += len(item.Members) + len(item.Other) + len(item.Kind) + len(item.APIVersion) + overhead; d.heldBytes <= d.r.limits.held {
		return nil
	}
	d.large = true
	return d.release(d.pass)
}

func (d *document) release(to func(*value) error) error {
	held := d.held
	d.held = nil
	for i := range held {
		if err := to(&held[i]); err != nil {
			return err
		}
	}
	return nil
}

// pass emits an item, unless its kind must come from the end of the list.
func (d *document) pass(item *value) error {
	if d.spool == nil && (item.typed() || d.typed() || !item.Named) {
		return d.emitItem(item)
	}
	if d.spool == nil {
		var err error
		if d.spool, err = newSpool(); err != nil {
			return d.At.errorf("%w", err)
		}
	}
	return d.spool.put(item)
}

func (d *document) emitItem(item *value) error {
	if kind, _ := itemKind(d.Kind); kind != "" && !item.isList() {
		item.Kind, item.APIVersion = cmp.Or(item.Kind, kind), cmp.Or(item.APIVersion, d.APIVersion)
	}
	if d.number == 0 {
		d.r.current.Lists++
		d.number = d.r.current.Lists
	}
	item.List = d.number
	return d.r.emit(item)
}

// finish emits whatever the complete document has yet to give.
func (d *document) finish() error {
	switch {
	case !d.isList() && d.large:
		return d.At.errorf("this has the items of a list but not its kind: is the file cut short?")
	case !d.isList():
		return d.r.emit(d.asObject())
	case d.Kind == "" && d.APIVersion != "":
		return d.At.errorf(`the list has no "kind", which kubectl writes last: the file is cut short`)
	case d.Partial:
		return d.At.errorf(`the list is one page of several, as it has a "continue" token (kubectl get fetches them all)`)
	case d.spool != nil:
		return d.spool.replay(d.emitItem)
	case d.number == 0 && len(d.held) == 0:
		d.noteEmpty()
	}
	return d.release(d.emitItem)
}

// noteEmpty records a list that says that there are none of its kind. A plain List does not: kubectl prints one when it is refused.
func (d *document) noteEmpty() {
	f := d.r.current
	f.Lists++
	if kind, _ := itemKind(d.Kind); kind != "" && d.APIVersion != "" && !d.inPlaceOfObjects() && !strings.ContainsFunc(kind, notInKind) {
		f.EmptyLists = append(f.EmptyLists, schema.FromAPIVersionAndKind(d.APIVersion, canonicalKind(d.APIVersion, kind)))
	} else if d.Kind == "" && !f.Slot.kind.Empty() {
		f.EmptyLists = append(f.EmptyLists, f.Slot.kind)
	}
}

// asObject puts the items back, as an ordinary field.
func (d *document) asObject() *value {
	if d.array {
		d.Members = append(d.Members, `,"items":[`...)
		for i := range d.held {
			if i > 0 {
				d.Members = append(d.Members, ',')
			}
			d.Members = d.held[i].appendJSON(d.Members)
		}
		d.Members = append(d.Members, ']')
	}
	return &d.value
}

func (d *document) close() {
	if d != nil && d.spool != nil {
		d.spool.close()
	}
}
