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
	// Both are worst first, as the overview's lists are.
	unverified, resolved []*Finding
}

func writeHTML(w io.Writer, r *Report) error {
	v := htmlView{Report: r, overview: newOverview(r), unverified: worstFirst(r.Unverified), resolved: worstFirst(r.Resolved)}
	return page.Write(w, r.Run.Cluster+": "+v.overview.verdict(r), v.writeScriptData,
		g.If(v.hasFindings(), h.A(h.Class("skip"), h.Href("#findings"), page.Text("Skip to the findings"))),
		v.header(),
		h.Main(
			v.tiles(), v.gaps(), h.Div(h.Class("columns"), v.attention(), v.changes()),
			v.barCharts(), v.trendChart(), v.findings(), v.prune(), v.notices(),
		),
		v.footer(),
	)
}

// hasFindings reports whether there is anything to list, of any status.
func (v htmlView) hasFindings() bool { return len(v.Findings)+len(v.Unverified)+len(v.Resolved) > 0 }

// namespaceLabel is the namespace under which the page charts and filters a finding.
func (f *Finding) namespaceLabel() string { return cmp.Or(f.Object.Home(), "(cluster-scoped)") }
