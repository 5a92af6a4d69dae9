package announce

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	ht "auditor/cmd/auditor/internal/history/historytest"
)

func TestALockOutlastsASlowPostButNotItsHolder(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		store := ht.Store(t, dir)
		ht.Put(t, store, "lock.json", `{"version":1,"holder":"killed","beat":4}`)
		started := time.Now()
		unlock, err := lock(t.Context(), store, "lock.json")
		if waited := time.Since(started); err != nil || waited < missedBeats*heartbeat || waited > (missedBeats+1)*heartbeat {
			t.Fatalf("took over a dead run's lock after %v: %v", waited, err)
		}

		ctx, cancel := context.WithTimeout(t.Context(), 3*missedBeats*heartbeat)
		defer cancel()
		if _, err := lock(ctx, store, "lock.json"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("waiting for a live run's lock: got %v", err)
		}

		unlock()
		if left := ht.Contents(t, store); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	})
}
