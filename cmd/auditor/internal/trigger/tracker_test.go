package trigger

import (
	"fmt"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// track plays changes to a tracker and returns the events of the following day.
func track(t *testing.T, k kind, play func(*tracker) []error) []string {
	var got []string
	synctest.Test(t, func(t *testing.T) {
		events := make(chan string, 100)
		tr := &tracker{kind: k, stuckAfter: 15 * time.Minute, touched: func(string) {}, records: map[types.UID]*record{},
			emit: func(e event) { events <- fmt.Sprintf("%s %s: %s", clock(), e.verb, e.subject) }}
		for _, err := range play(tr) {
			if err != nil {
				t.Error(err)
			}
		}
		time.Sleep(24 * time.Hour)
		for len(events) > 0 {
			got = append(got, <-events)
		}
	})
	return got
}

func namespace(name, uid string) *metav1.ObjectMeta {
	return &metav1.ObjectMeta{Name: name, UID: types.UID(uid)}
}

func terminating(name string, ago time.Duration) *metav1.ObjectMeta {
	o := namespace(name, name)
	o.DeletionTimestamp = &metav1.Time{Time: time.Now().Add(-ago)}
	return o
}

func TestANewListYieldsOnlyWhatVanished(t *testing.T) {
	got := track(t, kinds[0], func(tr *tracker) []error {
		return []error{
			tr.Replace([]any{namespace("kept", "1"), namespace("recreated", "2")}, ""),
			tr.Replace([]any{namespace("kept", "1"), namespace("recreated", "3"), namespace("new", "4")}, ""),
		}
	})
	if diff := cmp.Diff([]string{"00:00:00 deleted: Namespace recreated"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestADeletionThatLastsIsAnEventOnce(t *testing.T) {
	got := track(t, kinds[0], func(tr *tracker) []error {
		return []error{
			tr.Replace([]any{terminating("old-news", time.Hour), terminating("under-way", 10*time.Minute)}, ""),
			tr.Update(terminating("old-news", time.Hour)),
			tr.Update(terminating("skewed-clock", time.Hour)),
			tr.Update(terminating("skewed-clock", time.Hour)),
			tr.Update(terminating("quick", 0)),
			tr.Delete(terminating("quick", 0)),
		}
	})
	want := []string{"00:00:00 deleted: Namespace quick", "00:05:00 stuck: Namespace under-way", "00:15:00 stuck: Namespace skewed-clock"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhichHelmRecordsEndARelease(t *testing.T) {
	revision := func(n int, status string) any {
		return &metav1.ObjectMeta{Namespace: "shop", UID: types.UID(strconv.Itoa(n)),
			Labels: map[string]string{"name": "web", "version": strconv.Itoa(n), "status": status}}
	}
	for name, tc := range map[string]struct {
		before, after []string // The status of each revision; "" where there is none.
		want          int
	}{
		"uninstalled long ago":           {[]string{"uninstalled"}, []string{"uninstalled"}, 0},
		"history trimmed":                {[]string{"superseded", "deployed"}, []string{"", "deployed"}, 0},
		"a lone failure trimmed":         {[]string{"failed"}, nil, 0},
		"an old deployed record trimmed": {[]string{"deployed", "deployed"}, []string{"", "deployed"}, 0},
		"upgraded during an outage":      {[]string{"deployed"}, []string{"", "superseded", "deployed"}, 0},
		"uninstalled, keeping history":   {[]string{"deployed"}, []string{"uninstalled"}, 1},
		"uninstalled during an outage":   {[]string{"superseded", "deployed", "failed"}, nil, 1},
	} {
		list := func(statuses []string) (objs []any) {
			for i, status := range statuses {
				if status != "" {
					objs = append(objs, revision(i+1, status))
				}
			}
			return objs
		}
		got := track(t, kinds[2], func(tr *tracker) []error {
			return []error{tr.Replace(list(tc.before), ""), tr.Replace(list(tc.after), "")}
		})
		if len(got) != tc.want {
			t.Errorf("%s: got %q, want %d events", name, got, tc.want)
		}
	}
}
