// Package page renders a report as one HTML file that loads nothing.
// The summary, gaps and charts are plain markup; a script pages through the findings, which are embedded as data.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the assets
	"encoding/base64"
	"html/template"
	"io"
	"net/url"
	"strings"
	"sync"

	"auditor/internal/termtext"
	"auditor/report/internal/words"
)

var (
	//go:embed assets/page.html
	pageHTML string
	//go:embed assets/parts.html
	partsHTML string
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

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text":   termtext.Clean,
		"number": words.Number,
		"count":  words.Count,
		"minute": words.Minute,
		"join":   strings.Join,
		"filter": filterLink,
	}).Parse(pageHTML + partsHTML))
})

// document is what the template is given.
type document struct {
	*Page
	Policy       string
	Style        template.CSS
	Script, Data template.JS
}

// Write renders the page. It writes nothing if rendering fails.
func (p *Page) Write(w io.Writer) error {
	data, err := pack(p)
	if err != nil {
		return err
	}
	style, script := concatenate(summaryCSS, findingsCSS), concatenate(dataJS, renderJS, controlsJS)
	var out bytes.Buffer
	err = layout().Execute(&out, document{
		Page:  p,
		Style: template.CSS(style), Script: template.JS(script), Data: template.JS(data),
		Policy: "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
			"; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
	})
	if err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}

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
