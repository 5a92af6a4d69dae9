package cli

import (
	"errors"
	"testing"

	"auditor/audit"
	"auditor/cmd/auditor/internal/history"
	ht "auditor/cmd/auditor/internal/history/historytest"
	"auditor/cmd/auditor/internal/job"
)

func TestARestartRecallsHowTheLatestAttemptEnded(t *testing.T) {
	store := ht.Store(t, t.TempDir())
	fail := func(night int) {
		if err := history.RecordFailure(t.Context(), store, ht.Ref("prod"), ht.Night(night), errors.New("down")); err != nil {
			t.Fatal(err)
		}
	}
	want := func(when string, success, lastSuccess float64) {
		t.Helper()
		r := &recorder{}
		r.startFromStore(t.Context(), &job.Job{Store: store, Audit: audit.Options{Cluster: "prod"}})
		families, err := r.Gather()
		got := map[string]float64{}
		for _, family := range families {
			got[family.GetName()] = family.GetMetric()[0].GetGauge().GetValue()
		}
		value, found := got["auditor_last_run_success"]
		if err != nil || !found || value != success || got["auditor_last_success_timestamp_seconds"] != lastSuccess {
			t.Errorf("%s: got %v, %v", when, got, err)
		}
	}
	saved := float64(ht.Night(1).Unix())
	fail(0)
	want("only a failure", 0, 0)
	ht.Save(t, store, ht.Report("prod", ht.Night(1)))
	want("a success", 1, saved)
	fail(2)
	want("a failure since", 0, saved)
}
