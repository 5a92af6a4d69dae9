package page

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/internal/termtext"
	"auditor/internal/words"
)

func number(n int) g.Node { return text(words.Number(n)) }

func tag(label string) g.Node { return h.Span(h.Class("tag"), text(label)) }

func link(target, label string) g.Node { return h.A(h.Href(target), text(label)) }

func muted(note string) g.Node { return h.P(h.Class("muted"), text(note)) }

// card is a section that its heading names.
func card(id, class, title string, content ...g.Node) g.Node {
	return h.Section(h.ID(id), h.Class(class), h.Aria("labelledby", id+"-title"), h.H2(h.ID(id+"-title"), text(title)), g.Group(content))
}

// spaced puts a space after each node, so that inline ones can wrap.
func spaced(nodes ...g.Node) g.Node {
	return g.Map(nodes, func(node g.Node) g.Node { return g.If(node != nil, g.Group{node, g.Text(" ")}) })
}

func (p *Page) header() g.Node {
	audited := fmt.Sprintf("%s audited by %s", words.Count(p.Run.Objects, "object"), words.Count(len(p.Run.Checks), "check"))
	if minute := words.Minute(p.Run.StartedAt); minute != "" {
		audited += " at " + minute
	}
	return h.Header(
		h.Div(h.Class("masthead"),
			h.P(spaced(h.Span(h.Class("brand"), text("auditor")), h.Strong(text(p.Run.Cluster)), g.If(p.Run.DryRun, tag("dry run")))),
			h.Button(h.ID("theme"), h.Type("button"), g.Attr("hidden"), text("Dark theme")),
		),
		h.H1(h.Class(p.Tone()), text(p.Verdict)),
		h.P(h.Class("muted"), spaced(
			text(audited+"."),
			g.If(len(p.Run.Namespaces) > 0, h.Strong(text("Only in "+strings.Join(p.Run.Namespaces, ", ")+"."))),
			g.If(p.SetAside != "", text("Set aside: "+p.SetAside+".")),
		)),
		h.P(h.Class("shortcuts"), spaced(
			g.If(p.HasFindings(), link("#findings", "Search the findings")),
			g.If(p.PruneTally != "", link("#prune", "Prune: "+p.PruneTally)),
			g.If(len(p.Notices) > 0, link("#notices", words.Count(len(p.Notices), "notice"))),
		)),
	)
}

func (p *Page) footer() g.Node {
	run := "Run " + p.Run.ID
	if p.Run.Trigger != "" {
		run += " (" + p.Run.Trigger + ")"
	}
	if p.Run.Previous != "" {
		run += ", compared with " + p.Run.Previous
	}
	return h.Footer(h.Class("muted"), h.P(text(run+".")), g.If(len(p.Run.Checks) > 0, h.P(text("Checks: "+strings.Join(p.Run.Checks, ", ")+"."))))
}

func (p *Page) tiles() g.Node {
	tile := func(tone, label string, count int, target g.Node) g.Node {
		class := "card"
		if count > 0 {
			class += " " + tone
		}
		return h.A(h.Class(class), target, h.B(number(count)), text(" "+label))
	}
	severity := func(name, label string, count int) g.Node {
		return tile(name, label, count, h.Href(filterLink("severity", name, "allowed", "no")))
	}
	return h.Nav(h.Class("tiles"), h.Aria("label", "Counts"),
		severity("error", "Errors", p.Totals.Errors), severity("warning", "Warnings", p.Totals.Warnings), severity("info", "Info", p.Totals.Infos),
		tile("gap", "Gaps", len(p.Gaps), g.If(len(p.Gaps) > 0, h.Href("#gaps"))),
	)
}

// folded shows the first rows, and the rest on request.
func folded(noun string, rows []g.Node) g.Node {
	at := min(len(rows), foldAfter)
	return g.Group{
		h.Ul(h.Class("rows"), g.Group(rows[:at])),
		g.If(at < len(rows), h.Details(h.Summary(text(words.Count(len(rows)-at, "more "+noun))), h.Ul(h.Class("rows"), g.Group(rows[at:])))),
	}
}

func (p *Page) gaps() g.Node {
	return g.If(len(p.Gaps)+len(p.Unverified) > 0, card("gaps", "card gap", "Could not be checked",
		g.If(len(p.Gaps) > 0, muted("Anything that depends on these is unknown, and may be missing from this report.")),
		folded("gap", g.Map(p.Gaps, func(gap Gap) g.Node {
			return h.Li(spaced(h.Strong(text(gap.Subject)), g.If(gap.Accepted, tag("accepted"))), h.P(text(gap.Cause)))
		})),
		g.If(len(p.Unverified) > 0, h.P(h.Class("more"),
			link(filterLink("status", "unverified"), words.Count(len(p.Unverified), "earlier finding")),
			text(" could be neither confirmed nor resolved."),
		)),
	))
}

func (p *Page) notices() g.Node {
	rows := g.Map(p.Notices, func(notice Notice) g.Node { return h.Li(tag(notice.Code), text(" "+notice.Message)) })
	return g.If(len(rows) > 0, card("notices", "card", "Notices", folded("notice", rows)))
}

func headline(f Finding) g.Node {
	label := f.Severity
	if f.Status == "resolved" {
		label = f.Status
	}
	return h.Div(h.Class("headline"), spaced(
		h.Span(h.Class("tag "+termtext.Clean(label)), text(label)),
		h.A(h.Href(filterLink("q", f.ID, "status", "any")), text(f.Kind+" "), h.Strong(text(f.Path))),
		h.Span(h.Class("check"), text(f.Check)),
	))
}

func (p *Page) attention() g.Node {
	worst := p.Worst()
	return g.If(worst.Total > 0, card("attention", "card", "Needs attention first",
		h.Ul(h.Class("rows"), g.Map(worst.First, func(f Finding) g.Node { return h.Li(headline(f), muted(f.Message)) })),
		g.If(worst.Total > len(worst.First), h.P(h.Class("more"), link(filterLink("allowed", "no"), "All "+words.Number(worst.Total)+" open findings"))),
	))
}

func (p *Page) changes() g.Node {
	list := func(s Sample, status, target string) g.Node {
		heading := text("0 " + status)
		if s.Total > 0 {
			heading = link(target, words.Number(s.Total)+" "+status)
		}
		return g.Group{
			h.H3(heading),
			h.Ul(h.Class("rows"), g.Map(s.First, func(f Finding) g.Node { return h.Li(headline(f)) })),
			g.If(s.Total > len(s.First), muted(fmt.Sprintf("The first %d of %s.", len(s.First), words.Number(s.Total)))),
		}
	}
	return g.If(p.Run.Previous != "", card("changes", "card", "Since the previous run",
		list(p.Fresh(), "new", filterLink("status", "new", "allowed", "no")),
		list(p.Gone(), "resolved", filterLink("status", "resolved")),
	))
}
