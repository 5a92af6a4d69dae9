// Package printer lays out text for a terminal. Everything that it is given is cleaned, so its own colours are the
// only escapes in the output.
package printer

import (
	"bufio"
	"io"
	"strings"

	"auditor/internal/termtext"
)

// Style is the parameter of an ANSI colour sequence.
type Style string

// The styles, all from the basic palette so that they follow the terminal's theme.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Blue   Style = "34"
	Cyan   Style = "36"
)

// Span is text in one style.
type Span struct {
	style Style
	text  string
}

// Of returns text in the style.
func (s Style) Of(text string) Span { return Span{s, termtext.Clean(text)} }

const (
	defaultWidth = 100
	narrowest    = 40
)

// Printer writes lines. It keeps the first error for [Printer.Flush].
type Printer struct {
	out   *bufio.Writer
	width int
	color bool
	lines int
}

// New returns a printer that wraps at width, or at a default if that is not positive.
func New(w io.Writer, width int, color bool) *Printer {
	if width <= 0 {
		width = defaultWidth
	}
	return &Printer{out: bufio.NewWriter(w), width: max(width, narrowest), color: color}
}

// Line writes one line, however long.
func (p *Printer) Line(spans ...Span) {
	for _, span := range spans {
		if p.color && span.style != Plain && span.text != "" {
			span.text = "\x1b[" + string(span.style) + "m" + span.text + "\x1b[0m"
		}
		_, _ = p.out.WriteString(span.text)
	}
	_ = p.out.WriteByte('\n')
	p.lines++
}

// Text writes wrapped text after a label, with later lines hanging under the first. Empty text writes nothing.
func (p *Printer) Text(label, text Span) {
	indent := termtext.Width(label.text)
	p.Hanging(label, Plain.Of(strings.Repeat(" ", indent)), text)
}

// Hanging is [Printer.Text] with a label of its own for the later lines.
func (p *Printer) Hanging(label, later, text Span) {
	for _, line := range termtext.Wrap(text.text, p.width-termtext.Width(label.text)) {
		p.Line(label, Span{text.style, line})
		label = later
	}
}

// Entry writes a head that is never wrapped, and a detail: beside it if that fits, and else below, after the indent.
func (p *Printer) Entry(indent, detail Span, head ...Span) {
	used := termtext.Width(detail.text)
	for _, span := range head {
		used += termtext.Width(span.text)
	}
	if detail.text != "" && used+2 <= p.width {
		p.Line(append(head[:len(head):len(head)], Plain.Of("  "), detail)...)
		return
	}
	p.Line(head...)
	p.Hanging(indent, indent, detail)
}

// Heading starts a section, with a rule out to the margin.
func (p *Printer) Heading(title Span) {
	p.Line()
	if rest := p.width - termtext.Width(title.text) - 1; rest > 0 {
		p.Line(title, Dim.Of(" "+strings.Repeat("─", rest)))
	} else {
		p.Text(Span{}, title)
	}
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Width is the column at which text wraps.
func (p *Printer) Width() int { return p.width }

// Measure returns how many lines write would take, and writes nothing.
func (p *Printer) Measure(write func(*Printer)) int {
	trial := New(io.Discard, p.width, false)
	write(trial)
	return trial.lines
}
