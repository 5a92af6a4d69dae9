package report

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/internal/words"
	"auditor/report/internal/page"
)

// tone names the colour of the verdict. Only a run that saw everything and found nothing is "clear".
func (v htmlView) tone() string {
	switch {
	case v.overview.Errors > 0:
		return "error"
	case len(v.Gaps) > 0 || len(v.Unverified) > 0:
		return "gap"
	case v.overview.Warnings > 0:
		return "warning"
	case v.overview.Infos > 0:
		return "info"
	case !v.Run.judgedAll():
		return "gap"
	}
	return "clear"
}

func (v htmlView) header() g.Node {
	setAside, pruned := v.overview.setAside(v.Report), pruneTally(v.Actions)
	audited := fmt.Sprintf("%s audited by %s", words.Count(v.Run.Objects, "object"), words.Count(len(v.Run.Checks), "check"))
	if minute := words.Minute(v.Run.StartedAt); minute != "" {
		audited += " at " + minute
	}
	return h.Header(
		h.Div(h.Class("masthead"),
			h.P(page.Spaced(
				h.Span(h.Class("brand"), page.Text("auditor")), h.Strong(page.Text(v.Run.Cluster)), g.If(v.Run.DryRun, page.Tag("dry run")),
			)),
			h.Button(h.ID("theme"), h.Type("button"), g.Attr("hidden"), page.Text("Dark theme")),
		),
		h.H1(h.Class(v.tone()), page.Text(v.overview.verdict(v.Report))),
		h.P(h.Class("muted"), page.Spaced(
			page.Text(audited+"."),
			g.If(len(v.Run.Namespaces) > 0, h.Strong(page.Text("Only in "+v.Run.scope()+"."))),
			g.If(setAside != "", page.Text("Set aside: "+setAside+".")),
		)),
		h.P(h.Class("shortcuts"), page.Spaced(
			g.If(v.hasFindings(), page.Link("#findings", "Search the findings")),
			g.If(pruned != "", page.Link("#prune", "Prune: "+pruned)),
			g.If(len(v.Notices) > 0, page.Link("#notices", words.Count(len(v.Notices), "notice"))),
		)),
	)
}

func (v htmlView) footer() g.Node {
	run := "Run " + v.Run.ID
	if v.Run.Trigger != "" {
		run += " (" + v.Run.Trigger + ")"
	}
	if v.Run.Previous != "" {
		run += ", compared with " + v.Run.Previous
	}
	return h.Footer(h.Class("muted"),
		h.P(page.Text(run+".")),
		g.If(len(v.Run.Checks) > 0, h.P(page.Text("Checks: "+strings.Join(v.Run.Checks, ", ")+"."))),
	)
}

func (v htmlView) tiles() g.Node {
	tile := func(tone, label string, count int, target g.Node) g.Node {
		class := "card"
		if count > 0 {
			class += " " + tone
		}
		return h.A(h.Class(class), target, h.B(page.Number(count)), page.Text(" "+label))
	}
	severity := func(name, label string, count int) g.Node {
		return tile(name, label, count, h.Href(page.FilterLink("severity", name, "allowed", "no")))
	}
	return h.Nav(h.Class("tiles"), h.Aria("label", "Counts"),
		severity("error", "Errors", v.overview.Errors),
		severity("warning", "Warnings", v.overview.Warnings),
		severity("info", "Info", v.overview.Infos),
		tile("gap", "Gaps", len(v.Gaps), g.If(len(v.Gaps) > 0, h.Href("#gaps"))),
	)
}

func (v htmlView) gaps() g.Node {
	return g.If(len(v.Gaps)+len(v.Unverified) > 0, page.Card("gaps", "card gap", "Could not be checked",
		g.If(len(v.Gaps) > 0, page.Muted("Anything that depends on these is unknown, and may be missing from this report.")),
		page.Folded("gap", g.Map(unacceptedFirst(v.Gaps), func(gap Gap) g.Node {
			return h.Li(page.Spaced(h.Strong(page.Text(gap.subject())), g.If(gap.Accepted, page.Tag("accepted"))), h.P(page.Text(gap.Cause)))
		})),
		g.If(len(v.Unverified) > 0, h.P(h.Class("more"),
			page.Link(page.FilterLink("status", "unverified"), words.Count(len(v.Unverified), "earlier finding")),
			page.Text(" could be neither confirmed nor resolved."),
		)),
	))
}

func (v htmlView) notices() g.Node {
	rows := g.Map(v.Notices, func(notice Notice) g.Node { return h.Li(page.Tag(notice.Code), page.Text(" "+notice.Message)) })
	return g.If(len(rows) > 0, page.Card("notices", "card", "Notices", page.Folded("notice", rows)))
}
