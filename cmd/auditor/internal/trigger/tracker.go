package trigger

import (
	"fmt"
	"strconv"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// record is all that is remembered of a watched object.
type record struct {
	subject string
	// revision and status are those of a Helm release record.
	revision int
	status   string
	// stuck is set once the object is being deleted.
	stuck *time.Timer
}

// tracker turns the changes to one resource into events. It is a reflector's store, and outlives
// any one connection: a list after an outage yields the deletions that were missed, and no others.
type tracker struct {
	kind       kind
	stuckAfter time.Duration
	emit       func(event)
	// touched hears the name of every object that is listed, added or changed.
	touched func(name string)

	mu      sync.Mutex
	records map[types.UID]*record
	listed  bool
}

// Add implements cache.ReflectorStore.
func (t *tracker) Add(obj any) error { return t.apply(obj, t.observe) }

// Update implements cache.ReflectorStore.
func (t *tracker) Update(obj any) error { return t.apply(obj, t.observe) }

// Delete implements cache.ReflectorStore.
func (t *tracker) Delete(obj any) error {
	return t.apply(obj, func(o metav1.Object) { t.forget(o.GetUID()) })
}

// Resync implements cache.ReflectorStore.
func (t *tracker) Resync() error { return nil }

// Replace implements cache.ReflectorStore.
func (t *tracker) Replace(objs []any, _ string) error {
	present := make(map[types.UID]bool, len(objs))
	for _, obj := range objs {
		if err := t.apply(obj, func(o metav1.Object) { present[o.GetUID()] = true; t.observe(o) }); err != nil {
			return err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for uid := range t.records {
		if !present[uid] {
			t.forget(uid)
		}
	}
	t.listed = true
	return nil
}

func (t *tracker) apply(obj any, change func(metav1.Object)) error {
	o, ok := obj.(metav1.Object)
	if !ok {
		return fmt.Errorf("watch %s: got a %T", t.kind.resource, obj)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	change(o)
	return nil
}

func (t *tracker) observe(o metav1.Object) {
	t.touched(o.GetName())
	rec, known := t.records[o.GetUID()]
	if !known {
		rec = &record{subject: t.kind.describe(o)}
		t.records[o.GetUID()] = rec
	}
	if t.kind.helm {
		status := o.GetLabels()["status"]
		// With --keep-history an uninstall deletes no record; it only marks the last one.
		if known && status == "uninstalled" && rec.status != status {
			t.emit(event{"deleted", rec.subject})
		}
		rec.status = status
		rec.revision, _ = strconv.Atoi(o.GetLabels()["version"]) // A record with none counts as the oldest.
	}
	if since := o.GetDeletionTimestamp(); since != nil && rec.stuck == nil {
		t.awaitStuck(rec, since.Time)
	}
}

// awaitStuck emits an event if the deletion is still going after stuckAfter.
func (t *tracker) awaitStuck(rec *record, since time.Time) {
	// Counting from now is never early, whatever the difference between our clock and the server's.
	wait := t.stuckAfter
	if !t.listed {
		wait -= time.Since(since)
	}
	rec.stuck = time.AfterFunc(max(wait, 0), func() {
		// What was stuck before we started is no news, or every restart would cause an audit.
		if wait >= 0 {
			t.emit(event{"stuck", rec.subject})
		}
	})
}

func (t *tracker) forget(uid types.UID) {
	rec, known := t.records[uid]
	if !known {
		return
	}
	delete(t.records, uid)
	if rec.stuck != nil {
		rec.stuck.Stop()
	}
	if !t.kind.helm || t.endsRelease(rec) {
		t.emit(event{"deleted", rec.subject})
	}
}

// endsRelease tells an uninstall from the trimming of history. Helm trims before it writes the next
// revision, so a failed one can be trimmed while it is the newest; an uninstall first marks it "uninstalling".
func (t *tracker) endsRelease(gone *record) bool {
	if gone.status == "superseded" || gone.status == "failed" {
		return false
	}
	for _, rec := range t.records {
		if rec.subject == gone.subject && rec.revision > gone.revision && rec.status != "failed" {
			return false
		}
	}
	return true
}

func (t *tracker) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rec := range t.records {
		if rec.stuck != nil {
			rec.stuck.Stop()
		}
	}
}
