package trigger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// The clock of a synctest bubble starts at midnight UTC, so times of day below are also times since the start.
func clock() string { return time.Now().UTC().Format(time.TimeOnly) }

func every(step time.Duration, count int, from time.Duration) []time.Duration {
	times := make([]time.Duration, count)
	for i := range times {
		times[i] = from + time.Duration(i)*step
	}
	return times
}

func TestTiming(t *testing.T) {
	const m = time.Minute
	for _, tc := range []struct {
		name, schedule, digest string
		takes                  time.Duration
		deletions              []time.Duration
		want                   []string
	}{
		{name: "nothing happens", schedule: "@yearly"},
		{
			name: "fifty deletions are one run", schedule: "@yearly", deletions: every(time.Second, 50, m),
			want: []string{"00:03:49 deleted: Namespace n0 and 49 more"},
		},
		{
			name: "endless churn cannot starve the audit", schedule: "@yearly", deletions: every(70*time.Second, 51, 0),
			want: []string{"00:20:00 deleted: Namespace n0 and 17 more", "00:41:00 deleted: Namespace n18 and 17 more"},
		},
		{
			name: "the minimum interval counts from the end of a run", schedule: "@yearly", takes: 3 * m,
			deletions: []time.Duration{0, 6 * m, 12 * m},
			want:      []string{"00:02:00 deleted: Namespace n0", "00:20:00 deleted: Namespace n1 and 1 more"},
		},
		{
			name: "events during a run give one more", schedule: "@yearly", takes: 10 * m,
			deletions: []time.Duration{0, 3 * m, 9 * m},
			want:      []string{"00:02:00 deleted: Namespace n0", "00:27:00 deleted: Namespace n1 and 1 more"},
		},
		{
			name: "a scheduled run waits for a triggered one", schedule: "5 0 * * *", takes: 10 * m, deletions: []time.Duration{0},
			want: []string{"00:02:00 deleted: Namespace n0", "00:12:00 schedule"},
		},
		{
			name: "a scheduled run covers a settled teardown", schedule: "10 0 * * *", deletions: []time.Duration{0, 5 * m},
			want: []string{"00:02:00 deleted: Namespace n0", "00:10:00 schedule"},
		},
		{
			name: "a scheduled run does not cover a teardown in progress", schedule: "10 0 * * *", deletions: []time.Duration{9 * m},
			want: []string{"00:10:00 schedule", "00:11:00 deleted: Namespace n0"},
		},
		{
			name: "a digest follows the audit of the same minute", schedule: "10 0 * * *", digest: "10 0 * * *", takes: m,
			want: []string{"00:10:00 schedule", "00:11:00 digest"},
		},
		{
			name: "a slow audit skips slots", schedule: "*/10 * * * *", takes: 25 * m,
			want: []string{"00:10:00 schedule", "00:40:00 schedule"},
		},
		{
			name: "an interval does not drift", schedule: "@every 25m", takes: 3 * m,
			want: []string{"00:25:00 schedule", "00:50:00 schedule"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var got []string
				work := func(text string) {
					got = append(got, clock()+" "+text)
					time.Sleep(tc.takes)
				}
				r, err := newRunner(Options{
					Schedule: tc.schedule, DigestSchedule: tc.digest, Settle: 2 * m, MinInterval: 15 * m,
					Audit: func(_ context.Context, cause Cause) error {
						if cause.Scheduled != (cause.Text == "schedule") {
							t.Errorf("only a run on the schedule may prune, but got %+v", cause)
						}
						work(cause.Text)
						return nil
					},
					Digest: func(context.Context) error { work("digest"); return nil },
					Log:    slog.New(slog.DiscardHandler),
				}, newMetrics())
				if err != nil {
					t.Fatal(err)
				}
				for i, at := range tc.deletions {
					time.AfterFunc(at, func() { r.pending.add(event{"deleted", fmt.Sprint("Namespace n", i)}) })
				}
				ctx, cancel := context.WithTimeout(t.Context(), 59*m)
				defer cancel()
				r.loop(ctx)
				if diff := cmp.Diff(tc.want, got); diff != "" {
					t.Errorf("runs (-want +got):\n%s", diff)
				}
			})
		})
	}
}

func TestServingOutlivesFailuresAndWaitsForTheLastRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 210*time.Minute)
		defer cancel()
		var log strings.Builder
		runs := 0
		err := Serve(ctx, Options{Schedule: "@hourly", Log: slog.New(slog.NewTextHandler(&log, nil)),
			Audit: func(ctx context.Context, _ Cause) error {
				switch runs++; runs {
				case 1:
					panic("boom")
				case 2:
					return errors.New("the store is full")
				}
				<-ctx.Done()
				time.Sleep(5 * time.Second)
				return ctx.Err()
			}})
		if err != nil || runs != 3 || clock() != "03:30:05" {
			t.Errorf("Serve returned %v at %s after %d runs, want nil at 03:30:05 after 3", err, clock(), runs)
		}
		for _, want := range []string{"panic: boom", "the store is full", "interrupted by shutdown"} {
			if !strings.Contains(log.String(), want) {
				t.Errorf("the log lacks %q:\n%s", want, &log)
			}
		}
	})
}

func TestServeRefusesBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		`schedule "0 0 30 2 *" never fires`: {Schedule: "0 0 30 2 *"},
		`digest schedule "weekly"`:          {Schedule: "@daily", DigestSchedule: "weekly"},
		"cannot be negative":                {Schedule: "@daily", Settle: -time.Second},
		"serve /healthz and /metrics":       {Schedule: "@daily", Listen: "127.0.0.1"},
	} {
		if err := Serve(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
