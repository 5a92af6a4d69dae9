package notify

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"auditor/sinks"
)

const (
	// heartbeat is how often the holder of a lock rewrites it.
	heartbeat = 3 * time.Second
	// missedBeats is how many a waiter lets pass before it takes the holder for dead.
	missedBeats = 5
	// pollsPerBeat is how often a waiter looks.
	pollsPerBeat = 10
	// lastWriteTimeout bounds each use of the store that outlives the run's own deadline.
	lastWriteTimeout = 4 * time.Second
)

// lockHolder is one run's claim on a lock. Only a change to the lock's content means anything, so clocks need not agree.
type lockHolder struct {
	store sinks.Store
	key   string
	// mark begins everything that this run writes to the lock.
	mark  []byte
	beats int
}

// lock keeps two runs from both posting a change that neither has recorded yet.
func lock(ctx context.Context, store sinks.Store, key string) (unlock func(), err error) {
	t := &lockHolder{store: store, key: key, mark: fmt.Appendf(nil, `{"version":1,"holder":%q,`, rand.Text())}
	if err := t.acquire(ctx); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	var holding sync.WaitGroup
	holding.Go(func() { t.hold(ctx, done) })
	return func() {
		close(done)
		holding.Wait()
	}, nil
}

func (t *lockHolder) acquire(ctx context.Context) error {
	var watched []byte
	var since time.Time
	for {
		data, version, err := t.store.Get(ctx, t.key)
		free := errors.Is(err, sinks.ErrNotFound)
		switch {
		case free:
			version = sinks.NoVersion
		case err != nil:
			return err
		case bytes.HasPrefix(data, t.mark):
			return nil // Our write landed, though the store called it a conflict.
		case since.IsZero() || !bytes.Equal(data, watched):
			watched, since = data, time.Now()
		}
		if free || time.Since(since) > missedBeats*heartbeat {
			if err := t.write(ctx, version); !errors.Is(err, sinks.ErrConflict) {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(heartbeat / pollsPerBeat):
		}
	}
}

// hold renews the lock until done, and then releases it. Its errors are harmless: a lock that is left alone lapses.
func (t *lockHolder) hold(ctx context.Context, done <-chan struct{}) {
	for {
		select {
		case <-time.After(heartbeat):
			t.ifHeld(ctx, t.write)
		case <-done:
			t.ifHeld(ctx, func(ctx context.Context, _ sinks.Version) error { return t.store.Delete(ctx, t.key) })
			return
		}
	}
}

// ifHeld changes the lock if it is still ours, even once the run has been told to stop.
func (t *lockHolder) ifHeld(ctx context.Context, change func(context.Context, sinks.Version) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWriteTimeout)
	defer cancel()
	if data, version, err := t.store.Get(ctx, t.key); err == nil && bytes.HasPrefix(data, t.mark) {
		_ = change(ctx, version)
	}
}

func (t *lockHolder) write(ctx context.Context, expect sinks.Version) error {
	t.beats++
	return t.store.Put(ctx, t.key, fmt.Appendf(nil, `%s"beat":%d}`, t.mark, t.beats), expect)
}
