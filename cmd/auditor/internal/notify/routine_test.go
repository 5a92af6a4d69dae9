package notify_test

import (
	"strings"
	"testing"

	ht "auditor/cmd/auditor/internal/history/historytest"
	"auditor/cmd/auditor/internal/notify"
	"auditor/report"
	"auditor/sinks"
)

func TestOneMoreOfALargeCauseIsNoNews(t *testing.T) {
	store, heard := ht.Store(t, t.TempDir()), &channel{}
	for number, night := range []struct{ found, want string }{
		{"j/a j/b j/c j/d", "[new j/a, new j/b, new j/c, new j/d]"},
		{"j/a j/b j/c j/d j/e", ""},
		{"j/b j/c j/d j/e", ""},
		{"j/b j/c j/d j/e j/warning j/disk", "[new j/warning, new j/disk]"},
		{"j/warning j/disk", "[resolved j/b, resolved j/c, resolved j/d, resolved j/e]"},
	} {
		r := ht.Report("prod", ht.Night(number), strings.Fields(night.found)...)
		for i := range r.Findings {
			f := &r.Findings[i]
			if f.Cause = "jobs"; f.Object.Name != "warning" {
				f.Severity = report.Info
			}
			if f.Object.Name == "disk" {
				f.Holds.StorageBytes = 1
			}
		}
		send(t, store, sinks.Delivery{Cluster: "prod", Report: ht.Save(t, store, r)}, notify.Channel{Sink: heard})
		heard.expect(t, night.found, night.want)
	}
}
