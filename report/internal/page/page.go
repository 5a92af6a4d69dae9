// Package page is the frame, styles, scripts and common parts of the HTML report: one file that loads nothing.
// The summary, gaps and charts are plain markup; a script pages through the findings, which are embedded as data.
//
// The markup is not an html/template: a program that runs one must keep every method of every type that it links,
// which with Kubernetes' types makes the binary 16 MB larger.
package page

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // for the assets
	"encoding/base64"
	"io"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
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

// Write renders a page around its body. data writes the JSON that assets/data.js reads.
func Write(w io.Writer, title string, data g.NodeFunc, body ...g.Node) error {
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
			h.TitleEl(Text(title)),
			h.StyleEl(g.Raw(style)),
		),
		h.Body(
			g.Group(body),
			h.Script(h.ID("data"), h.Type("application/json"), data),
			h.Script(g.Raw(script)),
		),
	))
	out := bufio.NewWriterSize(w, 64<<10)
	if err := document.Render(out); err != nil {
		return err
	}
	return out.Flush()
}

// concatenate joins assets. A browser hashes them after turning CRLF, as a Windows checkout has, into LF.
func concatenate(assets ...string) string {
	return strings.ReplaceAll(strings.Join(assets, "\n"), "\r\n", "\n")
}

func hashSource(asset string) string {
	sum := sha256.Sum256([]byte(asset))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
