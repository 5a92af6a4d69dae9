package page

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/internal/words"
)

func counts(point Point) string {
	return fmt.Sprintf("%s, %s, %s info", words.Count(point.Errors, "error"), words.Count(point.Warnings, "warning"), words.Number(point.Infos))
}

func rect(class, x, width string, vertical ...g.Node) g.Node {
	return g.El("rect", h.Class(class), g.Attr("x", x), h.Width(width), g.Group(vertical))
}

func (p *Page) bars() g.Node {
	return g.If(len(p.Open) > 0, h.Div(h.Class("columns"), bars("by-check", "By check", p.ByCheck()), bars("by-namespace", "By namespace", p.ByNamespace())))
}

func bars(id, title string, chart BarChart) g.Node {
	row := func(bar Bar) g.Node {
		return h.Li(h.A(h.Href(filterLink(chart.Filter, bar.Label, "allowed", "no")), spaced(
			h.Span(text(bar.Label)),
			h.SVG(h.Role("img"), h.TitleEl(text(counts(bar.Point))),
				g.Map(bar.Segments, func(s Segment) g.Node { return rect(s.Severity, s.Start, s.Size, h.Height("100%")) }),
			),
			h.B(number(bar.Total())),
		)))
	}
	return h.Section(h.ID(id), h.Class("card"), h.H2(text(title)), h.Ul(h.Class("bars"), g.Map(chart.Bars, row)),
		g.If(chart.Omitted > 0, h.P(h.Class("muted more"), text("And "+words.Number(chart.Omitted)+" more. The filters below list them all."))),
	)
}

func trend(chart *TrendChart) g.Node {
	if chart == nil {
		return nil
	}
	key := func(class, label string) g.Node { return h.Span(h.Class(class), text(label)) }
	summary := fmt.Sprintf("From %s to %s open findings. The figures follow in a table.", words.Number(chart.First.Total()), words.Number(chart.Last.Total()))
	return h.Section(h.ID("trend"), h.Class("card"),
		h.H2(text(fmt.Sprintf("Open findings, last %d runs", len(chart.Columns)))),
		h.P(h.Class("legend"), spaced(key("error", "Errors"), key("warning", "Warnings"), key("info", "Info"), g.If(chart.HasGaps, key("gap", "Had gaps, so may be too low")))),
		h.Div(h.Class("plot"),
			h.Div(h.Class("scale muted"), h.Aria("hidden", "true"), h.Span(number(chart.Top)), h.Span(number(0))),
			h.SVG(h.Role("img"), h.Aria("label", summary), g.Map(chart.Columns, column)),
			h.Div(h.Class("dates muted"), h.Span(text(words.Minute(chart.First.At))), h.Span(text(words.Minute(chart.Last.At)))),
		),
		h.Details(h.Summary(text("Figures")), h.Table(
			h.Tr(g.Map([]string{"Run", "Errors", "Warnings", "Info", "Gaps"}, func(name string) g.Node { return h.Th(g.Attr("scope", "col"), text(name)) })),
			g.Map(chart.Columns, func(c Column) g.Node {
				return h.Tr(h.Td(text(words.Minute(c.At))), g.Map([]int{c.Errors, c.Warnings, c.Infos, c.Gaps}, func(n int) g.Node { return h.Td(number(n)) }))
			}),
		)),
	)
}

func column(c Column) g.Node {
	return g.El("g",
		h.TitleEl(text(fmt.Sprintf("%s: %s, %s", words.Minute(c.At), counts(c.Point), words.Count(c.Gaps, "gap")))),
		g.If(c.Gaps > 0, rect("gap", c.X, c.Width, h.Height("100%"))),
		g.Map(c.Segments, func(s Segment) g.Node { return rect(s.Severity, c.X, c.Width, g.Attr("y", s.Start), h.Height(s.Size)) }),
	)
}
