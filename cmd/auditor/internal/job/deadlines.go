package job

import (
	"context"
	"time"
)

// shutdownGrace is how long a run that was told to stop may take to record what it has done.
const shutdownGrace = 15 * time.Second

// deadlines share a run's timeout among its steps, so that a slow one leaves time to report it.
type deadlines struct {
	started time.Time
	// These end when the run is told to stop.
	opening, reading, pruning context.Context
	// These go on for a little longer.
	saving, announcing, whole context.Context
}

// newDeadlines gives a prune, which audits twice, half the time for each. A timeout of zero sets no limit.
func newDeadlines(ctx context.Context, timeout time.Duration, prunes bool) (b deadlines, release func()) {
	outlastsStop, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, cancel) })
	cancels := []func(){cancel, func() { stopWatching() }}
	until := func(parent context.Context, percent int64) context.Context {
		if timeout == 0 {
			return parent
		}
		limited, cancel := context.WithTimeout(parent, timeout/100*time.Duration(percent))
		cancels = append(cancels, cancel)
		return limited
	}
	b = deadlines{
		started: time.Now(), opening: until(ctx, 30), reading: until(ctx, 80), pruning: until(ctx, 85),
		saving: until(outlastsStop, 90), announcing: until(outlastsStop, 95), whole: until(outlastsStop, 98),
	}
	if prunes {
		b.reading = until(ctx, 45)
	}
	return b, func() {
		for _, cancel := range cancels {
			cancel()
		}
	}
}

func (b deadlines) elapsed() time.Duration { return time.Since(b.started) }
