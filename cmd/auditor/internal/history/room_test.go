package history_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"auditor/cmd/auditor/internal/history"
	ht "auditor/cmd/auditor/internal/history/historytest"
	"auditor/report"
	"auditor/sinks"
)

const quarter = 90 * ht.Day

// disk is a store of limited size. As on a real one, a new value needs room beside the one that it replaces.
type disk struct {
	sinks.Store
	sizes map[string]int
	limit int
	// slowQuota makes deletions free nothing.
	slowQuota bool
}

func (d *disk) used() (bytes int) {
	for _, size := range d.sizes {
		bytes += size
	}
	return bytes
}

func (d *disk) Put(ctx context.Context, key string, data []byte, expect sinks.Version) error {
	if d.used()+len(data) > d.limit {
		return sinks.ErrFull
	}
	d.sizes[key] = len(data)
	return d.Store.Put(ctx, key, data, expect)
}

func (d *disk) Delete(ctx context.Context, key string) error {
	if !d.slowQuota {
		delete(d.sizes, key)
	}
	return d.Store.Delete(ctx, key)
}

// fullDisk holds a run of each of the first nights, a backup and another cluster's run, and has no byte to spare.
func fullDisk(t *testing.T, nights int) *disk {
	d := &disk{Store: ht.Store(t, t.TempDir()), sizes: map[string]int{}, limit: 1 << 30}
	ht.Put(t, d, "prod/backups/20200101T000000Z-a/0.json", "a backup")
	for night := range 2 {
		ht.Save(t, d, ht.Report("other", ht.Night(night-10), "a/x"))
	}
	for night := range nights {
		ht.Save(t, d, ht.Report("prod", ht.Night(night), "a/x"))
	}
	d.limit = d.used()
	return d
}

func runOn(t *testing.T, store sinks.Store, night int, keep time.Duration) (*history.History, *report.Report, error) {
	h, err := history.Open(t.Context(), store, prod, history.Retention{Age: keep})
	must(t, err)
	r := ht.Report("prod", ht.Night(night), "a/x")
	return h, r, h.Save(t.Context(), r, ht.Verified(r), nil)
}

func saysFull(r *report.Report) bool {
	return slices.ContainsFunc(r.Notices, func(notice report.Notice) bool { return notice.Code == "store-full" })
}

func TestAFullStoreDropsItsOldestReportsAndNothingElse(t *testing.T) {
	d := fullDisk(t, 8)
	before, runs := maps.Clone(d.sizes), list(t, d, "prod/runs/")
	_, r, err := runOn(t, d, 8, quarter)
	must(t, err)
	var gone []string
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, kept := d.sizes[key]; !kept {
			gone = append(gone, key)
		}
	}
	if len(gone) == 0 || len(gone) > 6 {
		t.Fatalf("dropped %q, want one to three runs", gone)
	}
	equal(t, "what was dropped", gone, runs[:len(gone)])
	equal(t, "statuses", statuses(r), "a/x standing")
	for _, told := range []*report.Report{r, stored(t, d, "prod/latest.json"), stored(t, d, "prod/runs/"+r.Run.ID+".json")} {
		equal(t, "the report says so", saysFull(told), true)
	}
}

func TestExpiredReportsMakeRoomBeforeAnyOthers(t *testing.T) {
	d := fullDisk(t, 8)
	_, r, err := runOn(t, d, 8, 4*ht.Day)
	must(t, err)
	equal(t, "notice", saysFull(r), false)
	equal(t, "files", len(list(t, d, "prod/runs/")), 2*5)
}

func TestWhatAFullStoreNeverDrops(t *testing.T) {
	for _, test := range []struct {
		name, want   string
		nights, left int
		keep         time.Duration
		slowQuota    bool
	}{
		{"anything, without a retention", "--retention 0", 4, 4, 0, false},
		{"the latest run, however old", "no old report", 1, 1, ht.Day, false},
		{"more than half, if that is no help", "half", 15, 8, quarter, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := fullDisk(t, test.nights)
			d.slowQuota = test.slowQuota
			d.limit += 2000 // Room for the report, and not for its page.
			runs := list(t, d, "prod/runs/")
			_, _, err := runOn(t, d, 20, test.keep)
			if !errors.Is(err, sinks.ErrFull) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want a full store and %q", err, test.want)
			}
			equal(t, "files", list(t, d, "prod/runs/"), runs[len(runs)-2*test.left:])
		})
	}
}

func TestABackupGetsRoomToo(t *testing.T) {
	d := fullDisk(t, 3)
	d.limit *= 2
	h, r, err := runOn(t, d, 3, quarter)
	must(t, err)
	d.limit = d.used()
	ht.Put(t, h.Store(), "prod/backups/"+r.Run.ID+"/0.json", "a backup")
	must(t, h.SaveOutcomes(t.Context(), r))
	equal(t, "notice", saysFull(stored(t, d, "prod/latest.json")), true)
}

func TestDeletionsReachTheDigestFromAStoreThatFilledDuringThePrune(t *testing.T) {
	for _, keep := range []time.Duration{0, quarter} {
		t.Run(fmt.Sprint(keep), func(t *testing.T) {
			d := fullDisk(t, 0)
			d.limit = 1 << 30
			h, r, err := runOn(t, d, 0, keep)
			must(t, err)
			d.limit = d.used()
			r.Actions = []report.Action{ht.Action("a/x", report.Deleted)}
			if err := h.SaveOutcomes(t.Context(), r); !errors.Is(err, sinks.ErrFull) {
				t.Errorf("got %v, want a full store", err)
			}
			equal(t, "deletions", summaryOf(t, d, r).Total.Pruned.Total, 1)

			// The next run repairs this one from a report that may never have learnt of them.
			d.limit = 1 << 30
			must(t, d.Delete(t.Context(), "prod/latest.json"))
			r.Actions = nil
			var planned strings.Builder
			must(t, report.Write(&planned, r, report.JSON, report.Options{}))
			ht.Put(t, d, "prod/runs/"+r.Run.ID+".json", planned.String())
			_, _, err = runOn(t, d, 1, keep)
			must(t, err)
			equal(t, "deletions after the next run", summaryOf(t, d, r).Total.Pruned.Total, 1)
		})
	}
}

func TestAFullStoreFreesItselfOfRunsWhoseNamesAreOutOfOrder(t *testing.T) {
	d := fullDisk(t, 0)
	d.limit = 1 << 30
	for night := 9; night > 4; night-- {
		ht.Save(t, d, ht.Report("prod", ht.Night(night), "a/x"))
	}
	d.limit = d.used()
	_, r, err := runOn(t, d, 4, quarter)
	must(t, err)
	equal(t, "notice", saysFull(r), true)
	equal(t, "the latest run", stored(t, d, "prod/runs/"+r.Run.ID+".json").Run.ID, r.Run.ID)
}
