package report

import (
	"io"
	"sort"

	"auditor/report/internal/printer"
)

// tableLines is the most that the [Table] format takes, whatever the cluster.
const tableLines = 80

// tablePart writes one part of the table, with only the first of its items.
type tablePart struct {
	items int
	write func(v textView, shown int)
}

// fit returns how many items can be shown in so many lines, and how many lines they take. Its heading is always shown.
func (s tablePart) fit(v textView, lines int) (shown, taken int) {
	height := func(shown int) int { return v.measure(func(v textView) { s.write(v, shown) }) }
	if shown = max(0, min(s.items, lines)); height(shown) > lines {
		shown = sort.Search(shown, func(n int) bool { return height(n+1) > lines })
	}
	return shown, height(shown)
}

func (v textView) measure(write func(textView)) int {
	return v.Measure(func(p *printer.Printer) {
		v.Printer = p
		write(v)
	})
}

// writeTable leads with the gaps and the top causes. The causes get the lines that the other sections leave.
func writeTable(w io.Writer, r *Report, options Options) error {
	v := newTextView(w, options)
	v.compared, v.short = r.Run.Previous != "", true
	o := newOverview(r)
	list := newCauseList(r, o)
	head := func(v textView) { v.summary(r, o) }
	foot := func(v textView) {
		if len(r.Findings)+len(r.Unverified)+len(r.Resolved) == 0 {
			return
		}
		hint := "-o wide gives every finding in full."
		if len(list.causes) > 0 {
			hint = "--cause ID gives one cause's steps and findings, and -o wide all. --team and --min-severity narrow the list."
		}
		v.Line()
		v.Text(indentBy(0), printer.Dim.Of(hint))
		if len(o.open) > 0 { // The top has scrolled away by now.
			v.verdict(r, o)
		}
	}
	left := tableLines - v.measure(head) - v.measure(foot)
	// share gives a section at most a part of the lines that are left.
	share := func(part int, s tablePart) func() {
		shown, taken := s.fit(v, left/part)
		left -= taken
		return func() { s.write(v, shown) }
	}
	gaps := share(4, tablePart{len(r.Gaps), func(v textView, n int) { v.gaps(r.Gaps, n) }})
	prune := share(2, tablePart{len(r.Actions), func(v textView, n int) { v.prune(r.Actions, n) }})
	notices := share(4, tablePart{len(r.Notices), func(v textView, n int) { v.notices(r.Notices, n) }})
	unverified, resolved := worstFirst(r.Unverified), worstFirst(r.Resolved)
	history := []func(){
		share(6, tablePart{len(unverified), func(v textView, n int) { v.unverified(unverified, n) }}),
		share(6, tablePart{len(resolved), func(v textView, n int) { v.resolved(resolved, n) }}),
	}
	shown, _ := tablePart{len(list.causes), func(v textView, n int) { list.write(v, n, func(int) bool { return false }) }}.fit(v, left)
	causes := share(1, tablePart{shown, func(v textView, n int) { list.write(v, shown, func(i int) bool { return i < n }) }})

	head(v)
	for _, write := range []func(){gaps, causes, history[0], history[1], notices, prune} {
		write()
	}
	foot(v)
	return v.Flush()
}

// clip shortens text in the short table to about three lines.
func (v textView) clip(text string) string {
	if runes, limit := []rune(text), 3*(v.Width()-14); v.short && len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}
