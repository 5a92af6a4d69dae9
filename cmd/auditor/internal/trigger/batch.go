package trigger

import (
	"fmt"
	"sync"
	"time"
)

// event is one teardown: the deletion of something that may leave objects behind, such as a Namespace or a Helm release.
type event struct {
	verb    string // "deleted" or "stuck"
	subject string // such as "Namespace team-a"
}

// batch gathers events until they have settled, so that one teardown of many objects is one audit.
type batch struct {
	settle time.Duration
	// longestWait bounds the wait for quiet, which a cluster with endless churn never has.
	longestWait time.Duration
	// changed is signalled when an event arrives.
	changed chan struct{}

	mu             sync.Mutex
	first          event
	subjects       map[string]struct{}
	began, touched time.Time
}

func newBatch(settle time.Duration) *batch {
	return &batch{
		settle:      settle,
		longestWait: max(10*settle, time.Minute),
		changed:     make(chan struct{}, 1),
		subjects:    map[string]struct{}{},
	}
}

func (b *batch) add(e event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.touched = time.Now()
	if len(b.subjects) == 0 {
		b.first, b.began = e, b.touched
	}
	b.subjects[e.subject] = struct{}{}
	signal(b.changed)
}

// due returns when the batch will have settled, or false if it is empty.
func (b *batch) due() (time.Time, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return earlier(b.touched.Add(b.settle), b.began.Add(b.longestWait)), len(b.subjects) > 0
}

// take empties the batch and describes what it held.
func (b *batch) take() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	text := b.first.verb + ": " + b.first.subject
	if others := len(b.subjects) - 1; others > 0 {
		text += fmt.Sprintf(" and %d more", others)
	}
	clear(b.subjects)
	return text
}

// signal wakes the reader of a channel with room for one value, and never blocks.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
