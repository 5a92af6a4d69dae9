package report

import (
	"cmp"
	"io"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/report/internal/page"
)

// htmlView is a report, ordered for its page. Its text may come straight from a cluster.
type htmlView struct {
	*Report
	overview overview
	causeList
	// Both are worst first, as the overview's lists are.
	unverified, resolved []*Finding
}

func newHTMLView(r *Report) htmlView {
	o := newOverview(r)
	return htmlView{
		Report: r, overview: o, causeList: newCauseList(r, o), unverified: worstFirst(r.Unverified), resolved: worstFirst(r.Resolved),
	}
}

func writeHTML(w io.Writer, r *Report) error {
	v := newHTMLView(r)
	return page.WriteReport(w, r.Run.Cluster+": "+v.overview.verdict(r), v.writeScriptData,
		g.If(v.hasList(), h.A(h.Class("skip"), h.Href("#findings"), page.Text("Skip to the findings"))),
		v.header(),
		h.Main(
			v.alarms(), v.tiles(), v.gaps(), v.causesCard(),
			h.Div(h.Class("columns"), v.changes(), v.barCharts()), trendChart(v.Trend, "run"),
			v.notices(), v.findingsCard(), v.prune(),
		),
		v.footer(),
	)
}

// hasList reports whether a filtered view can have anything to show: a finding of any status, or a gap.
func (v htmlView) hasList() bool {
	return len(v.Findings)+len(v.Unverified)+len(v.Resolved)+len(v.Gaps) > 0
}

// hasTeams reports whether any finding, of any status, has a team.
func (v htmlView) hasTeams() bool {
	for f := range v.listed {
		if f.Team != "" {
			return true
		}
	}
	return false
}

// namespaceLabel is the namespace under which the page charts and filters a finding.
func (f *Finding) namespaceLabel() string { return cmp.Or(f.Object.Home(), "(cluster-scoped)") }

// teamLabel is the team under which a page charts and filters a finding.
func teamLabel(team string) string { return cmp.Or(team, "(no team)") }
