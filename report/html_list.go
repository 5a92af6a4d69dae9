package report

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/report/internal/page"
)

// findings is the empty frame that the script fills.
func (v htmlView) findings() g.Node {
	return g.If(v.hasFindings(), h.Section(h.ID("findings"), h.Class("card"), h.Aria("labelledby", "findings-title"),
		g.If(v.Run.Previous != "", g.Attr("data-compared")),
		h.H2(h.ID("findings-title"), h.TabIndex("-1"), page.Text("Findings")),
		withoutScript("The full list needs JavaScript. The JSON report holds the same findings."),
		h.Form(h.ID("filters"), h.Role("search"), h.AutoComplete("off"), g.Attr("hidden"),
			h.Label(h.Class("search"), page.Text("Search "), h.Input(
				h.Name("q"), h.Type("search"), h.Placeholder("Name, kind, message or UID (press /)"),
				g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"),
			)),
			choice("Severity", "severity", option("", "Any"), option("error", "Error"), option("warning", "Warning"), option("info", "Info")),
			choice("Check", "check", option("", "Any")),
			choice("Namespace", "namespace", option("", "Any")),
			choice("Status", "status", option("", "Current"), option("new", "New"), option("standing", "Standing"),
				option("unverified", "Unverified"), option("resolved", "Resolved"), option("any", "Any")),
			choice("Allowed", "allowed", option("", "Include"), option("no", "Hide"), option("only", "Only")),
			h.Button(h.ID("clear"), h.Type("button"), page.Text("Clear filters")),
		),
		pager(),
	))
}

func (v htmlView) prune() g.Node {
	title := "Prune: "
	if v.Run.DryRun {
		title = "Prune plan: "
	}
	return g.If(len(v.Actions) > 0, page.Card("prune", "card", title+pruneTally(v.Actions),
		withoutScript("The list needs JavaScript. The JSON report holds the same actions."),
		pager(),
	))
}

func withoutScript(note string) g.Node { return h.P(h.Class("without-script muted"), page.Text(note)) }

func choice(label, name string, options ...g.Node) g.Node {
	return h.Label(page.Text(label+" "), h.Select(h.Name(name), g.Group(options)))
}

func option(value, label string) g.Node { return h.Option(h.Value(value), page.Text(label)) }

func pager() g.Node {
	return g.Group{
		h.P(h.Class("range muted"), h.Role("status")),
		h.Ul(h.Class("items")),
		h.Div(h.Class("pager"), g.Attr("hidden"),
			h.Button(h.Class("previous"), h.Type("button"), page.Text("Previous")),
			h.Span(h.Class("position muted")),
			h.Button(h.Class("next"), h.Type("button"), page.Text("Next")),
		),
	}
}
