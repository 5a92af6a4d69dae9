package report

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/internal/termtext"
	"auditor/internal/words"
	"auditor/report/internal/page"
)

// highlights is how many findings each list at the top of the page shows.
const highlights = 5

func headline(f *Finding, status Status) g.Node {
	label := string(f.Severity)
	if status == Resolved {
		label = string(status)
	}
	return h.Div(h.Class("headline"), page.Spaced(
		h.Span(h.Class("tag "+termtext.Clean(label)), page.Text(label)),
		h.A(h.Href(page.FilterLink("q", f.ID, "status", "any")), page.Text(f.Object.Kind+" "), h.Strong(page.Text(f.Object.Path()))),
		h.Span(h.Class("check"), page.Text(f.Check)),
	))
}

// mostUrgent picks from findings that are worst first. Within a severity the checks take turns, so a noisy one hides no other.
func mostUrgent(findings []*Finding) []*Finding {
	var first []*Finding
	for _, severity := range []Severity{Error, Warning, Info} {
		var turns [highlights][]*Finding
		taken := map[string]int{}
		for _, f := range findings {
			if f.Severity == severity && taken[f.Check] < highlights {
				turns[taken[f.Check]] = append(turns[taken[f.Check]], f)
				taken[f.Check]++
			}
		}
		first = append(first, slices.Concat(turns[:]...)...)
	}
	return first[:min(len(first), highlights)]
}

func (v htmlView) attention() g.Node {
	urgent, total := mostUrgent(v.overview.open), len(v.overview.open)
	return g.If(total > 0, page.Card("attention", "card", "Needs attention first",
		h.Ul(h.Class("rows"), g.Map(urgent, func(f *Finding) g.Node { return h.Li(headline(f, f.Status), page.Muted(f.Message)) })),
		g.If(total > len(urgent), h.P(h.Class("more"), page.Link(page.FilterLink("allowed", "no"), "All "+words.Number(total)+" open findings"))),
	))
}

func (v htmlView) changes() g.Node {
	list := func(findings []*Finding, status Status, target string) g.Node {
		heading := page.Text("0 " + string(status))
		if len(findings) > 0 {
			heading = page.Link(target, words.Number(len(findings))+" "+string(status))
		}
		first := findings[:min(len(findings), highlights)]
		return g.Group{
			h.H3(heading),
			h.Ul(h.Class("rows"), g.Map(first, func(f *Finding) g.Node { return h.Li(headline(f, status)) })),
			g.If(len(findings) > len(first), page.Muted(fmt.Sprintf("The first %d of %s.", len(first), words.Number(len(findings))))),
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(v.overview.open), func(f *Finding) bool { return f.Status != New })
	return g.If(v.Run.Previous != "", page.Card("changes", "card", "Since the previous run",
		list(fresh, New, page.FilterLink("status", "new", "allowed", "no")),
		list(v.resolved, Resolved, page.FilterLink("status", "resolved")),
	))
}
