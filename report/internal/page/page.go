// Package page renders a report as one HTML file that loads nothing.
// The summary, gaps and charts are plain markup; a script pages through the findings, which are embedded as data.
//
// The markup is not an html/template: a program that runs one must keep every method of every type that it links,
// which with Kubernetes' types makes the binary 16 MB larger.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the assets
	"encoding/base64"
	"io"
	"net/url"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"auditor/internal/termtext"
)

var (
	//go:embed assets/summary.css
	summaryCSS string
	//go:embed assets/findings.css
	findingsCSS string
	//go:embed assets/data.js
	dataJS string
	//go:embed assets/render.js
	renderJS string
	//go:embed assets/controls.js
	controlsJS string
)

// Write renders the page. It writes nothing if rendering fails.
func (p *Page) Write(w io.Writer) error {
	data, err := pack(p)
	if err != nil {
		return err
	}
	style, script := concatenate(summaryCSS, findingsCSS), concatenate(dataJS, renderJS, controlsJS)
	policy := "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
		"; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
	document := h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(policy)),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(h.Name("color-scheme"), h.Content("light dark")),
			h.Link(h.Rel("icon"), h.Href("data:,")),
			h.TitleEl(text(p.Run.Cluster+": "+p.Verdict)),
			h.StyleEl(g.Raw(style)),
		),
		h.Body(
			g.If(p.HasFindings(), h.A(h.Class("skip"), h.Href("#findings"), text("Skip to the findings"))),
			p.header(),
			h.Main(
				p.tiles(), p.gaps(), h.Div(h.Class("columns"), p.attention(), p.changes()),
				p.bars(), trend(p.TrendChart()), p.findings(), p.prune(), p.notices(),
			),
			p.footer(),
			h.Script(h.ID("data"), h.Type("application/json"), g.Raw(string(data))),
			h.Script(g.Raw(script)),
		),
	))
	var out bytes.Buffer
	if err := document.Render(&out); err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}

// text is the only way in which words get into the markup: made visible, then escaped.
func text(words string) g.Node { return g.Text(termtext.Clean(words)) }

// concatenate joins assets. A browser hashes them after turning CRLF, as a Windows checkout has, into LF.
func concatenate(assets ...string) string {
	return strings.ReplaceAll(strings.Join(assets, "\n"), "\r\n", "\n")
}

func hashSource(asset string) string {
	sum := sha256.Sum256([]byte(asset))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// filterLink returns the fragment that sets the list's filters, given as names and values in turn.
func filterLink(pairs ...string) string {
	filters := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		filters.Set(pairs[i], termtext.Clean(pairs[i+1]))
	}
	return "#findings?" + filters.Encode()
}
