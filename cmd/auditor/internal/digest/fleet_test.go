package digest_test

import (
	"fmt"
	"strings"
	"testing"

	"auditor/cmd/auditor/internal/digest"
	ht "auditor/cmd/auditor/internal/history/historytest"
	"auditor/cmd/auditor/internal/notify"
	"auditor/report"
)

func TestAFleetSumsItsTeamsAndFindsTheCausesThatItShares(t *testing.T) {
	store := ht.Store(t, t.TempDir())
	for _, cluster := range []string{"east", "west"} {
		for night := 6; night <= 7; night++ {
			r := ht.Report(cluster, ht.Night(night), "shop/disk")
			r.Findings[0].Team, r.Findings[0].Severity, r.Findings[0].Holds.StorageBytes = "shop", report.Info, 1<<30
			for i := range night { // They outrank the shared cause, which is then not among the top five.
				r.Findings = append(r.Findings, ht.Finding(fmt.Sprint(cluster, i, "/own")))
			}
			r.Causes = r.OpenCauses()
			ht.Save(t, store, r)
		}
	}
	options := week(7)
	options.Routes = []notify.Route{{Channel: "#east", Namespaces: []string{"east*"}}}
	whole, routed := build(t, store, options)
	both, held := []string{"east", "west"}, report.Holds{StorageBytes: 2 << 30}
	equal(t, "teams", whole.Teams, []report.TeamTotal{{Warnings: 14, Clusters: both}, {Team: "shop", Infos: 2, Holds: held, Clusters: both}})
	if s := whole.Shared; len(s) != 1 || s[0].Findings != 2 || s[0].Holds != held || len(s[0].Clusters) != 2 {
		t.Errorf("shared: %+v", s)
	}
	equal(t, "what a route hears of them", len(routed[0].Shared)+len(routed[0].Teams), 0)
	if got := text(t, whole); !strings.Contains(got, "+1\n      holds 1 GiB\n") {
		t.Errorf("the table of clusters is wrong in:\n%s", got)
	}

	must(t, digest.StorePage(t.Context(), store, whole))
	equal(t, "columns of the clusters' trends and the fleet's", strings.Count(ht.Contents(t, store)["fleet.html"], "<g>"), 2+2+2)
	again, _ := build(t, store, options)
	equal(t, "the digest of a store that holds its page", again, whole)
}
