package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"auditor/internal/termtext"
	"auditor/internal/words"
)

// scriptData is what the page's script lists, with each distinct string stored once and referred to by position.
// internal/page/assets/data.js unpacks it, and names the fields in the same order.
type scriptData struct {
	Strings []string `json:"strings"`
	// Each finding holds its fields, its evidence, its related objects, and then one list for each owner.
	Findings [][][]int32 `json:"findings"`
	Actions  [][]int32   `json:"actions"`

	positions map[string]int32
}

// writeScriptData writes JSON that is safe inside a script element, since "<" is escaped.
func (v htmlView) writeScriptData(w io.Writer) error {
	data := &scriptData{positions: map[string]int32{}}
	for _, f := range slices.Concat(v.overview.open, v.overview.allowed, v.overview.baselined) {
		data.addFinding(f, f.Status)
	}
	for _, f := range v.unverified {
		data.addFinding(f, Unverified)
	}
	for _, f := range v.resolved {
		data.addFinding(f, Resolved)
	}
	for _, a := range byUrgency(v.Actions) {
		data.Actions = append(data.Actions, data.refer(a.stage(), a.Object.String(), a.Reason, words.Minute(a.Due), a.Finding))
	}
	return json.MarshalWrite(w, data, jsonOptions, jsontext.EscapeForHTML(true))
}

func (d *scriptData) addFinding(f *Finding, status Status) {
	allowed := ""
	if f.Allowed != nil {
		allowed = cmp.Or(f.Allowed.reasonText(), "no reason given")
	} else if f.Baselined {
		allowed = "It is in the baseline."
	}
	var related []string
	for _, object := range f.Related {
		related = append(related, object.String())
	}
	lists := [][]int32{
		d.refer(f.ID, f.Check, f.Reason, string(f.Severity), string(status),
			f.Object.APIVersion, f.Object.Kind, f.Object.Path(), f.namespaceLabel(), f.Object.UID,
			f.Message, f.Collector, f.Remedy.Summary, termtext.Command(f.Remedy.Command), words.Minute(f.FirstSeen), allowed),
		d.refer(f.Evidence...),
		d.refer(related...),
	}
	for _, owner := range f.Chain {
		lists = append(lists, append([]int32{int32(owner.Depth)}, d.refer(owner.Kind, owner.Path(), owner.State, owner.remarks())...))
	}
	d.Findings = append(d.Findings, lists)
}

func (d *scriptData) refer(texts ...string) []int32 {
	references := make([]int32, len(texts))
	for i, text := range texts {
		position, known := d.positions[text]
		if !known {
			position = int32(len(d.Strings))
			d.positions[text] = position
			d.Strings = append(d.Strings, termtext.Clean(text))
		}
		references[i] = position
	}
	return references
}
