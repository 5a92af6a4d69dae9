package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"auditor/internal/storekey"
)

// Retention limits the past runs that are kept. Zero means no limit. The latest run is never removed.
type Retention struct {
	// Age counts back from the start of the run being saved.
	Age time.Duration
	// Runs caps their number, the latest included, for a store with little room.
	Runs int
}

// summaryAge is how long a summary is kept at the least: two weekly digests, and a day to spare.
const summaryAge = 15 * 24 * time.Hour

// removeObsolete removes what the run that committed at now has made obsolete.
func (h *History) removeObsolete(ctx context.Context, committed *head, now time.Time) error {
	// Keys are dated to the second, and a run of the same second may be about to commit.
	now = now.Truncate(time.Second)
	summaries := h.retention
	switch {
	case summaries.Runs > 0:
		summaries = Retention{Age: summaryAge}
	case summaries.Age > 0:
		summaries.Age = max(summaries.Age, summaryAge)
	}
	if err := h.removeFrom(ctx, h.keys.Runs(), func(files []string) []string { return h.retention.expired(files, now) }); err != nil {
		return err
	}
	if err := h.removeFrom(ctx, h.keys.Summaries(), func(files []string) []string { return summaries.expired(files, now) }); err != nil {
		return err
	}
	return h.removeFrom(ctx, h.keys.Memories(), committed.staleMemories)
}

func (h *History) removeFrom(ctx context.Context, dir string, obsolete func(files []string) []string) error {
	files, err := h.store.List(ctx, dir)
	if err != nil {
		return err
	}
	for i := range files {
		files[i] = strings.TrimPrefix(files[i], dir)
	}
	for _, file := range obsolete(files) {
		if err := h.store.Delete(ctx, dir+file); err != nil {
			return err
		}
	}
	return nil
}

// expired picks from a sorted list of files, in which those of one run are neighbours.
func (r Retention) expired(files []string, now time.Time) []string {
	var expired []string
	runs, lastName := 0, ""
	for _, file := range slices.Backward(files) {
		name, started, ok := storekey.RunOf(file)
		if !ok {
			continue
		}
		if name != lastName {
			runs, lastName = runs+1, name
		}
		tooOld := r.Age > 0 && now.Sub(started) > r.Age
		tooMany := r.Runs > 0 && runs > r.Runs
		if started.Before(now) && (tooOld || tooMany) {
			expired = append(expired, file)
		}
	}
	return expired
}

// staleMemories spares the files of a higher sequence, whose runs may be about to commit.
func (h *head) staleMemories(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		sequence, ours := storekey.SequenceOf(file)
		return !ours || sequence > h.Sequence || file == h.Memory
	})
}
