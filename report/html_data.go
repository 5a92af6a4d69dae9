package report

import (
	"cmp"
	"encoding/json"
	"slices"

	"auditor/internal/termtext"
	"auditor/internal/words"
)

// scriptData is what the page's script lists, with each distinct string stored once and referred to by position.
// internal/page/assets/data.js unpacks it, and names the fields in the same order.
type scriptData struct {
	Strings []string `json:"strings"`
	// Each finding holds its fields, its evidence, its related objects, and then one list for each owner.
	Findings [][][]int `json:"findings"`
	Actions  [][]int   `json:"actions"`

	positions map[string]int
}

// scriptData returns JSON that is safe inside a script element, since encoding/json escapes "<".
func (v htmlView) scriptData() ([]byte, error) {
	data := &scriptData{Strings: []string{}, Findings: [][][]int{}, Actions: [][]int{}, positions: map[string]int{}}
	for _, f := range slices.Concat(v.overview.open, v.overview.allowed) {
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
	return json.Marshal(data)
}

func (d *scriptData) addFinding(f *Finding, status Status) {
	allowed := ""
	if f.Allowed != nil {
		allowed = cmp.Or(f.Allowed.reasonText(), "no reason given")
	}
	var related []string
	for _, object := range f.Related {
		related = append(related, object.String())
	}
	lists := [][]int{
		d.refer(f.ID, f.Check, f.Reason, string(f.Severity), string(status),
			f.Object.APIVersion, f.Object.Kind, f.Object.Path(), f.namespaceLabel(), f.Object.UID,
			f.Message, f.Collector, f.Remedy.Summary, termtext.Command(f.Remedy.Command), words.Minute(f.FirstSeen), allowed),
		d.refer(f.Evidence...),
		d.refer(related...),
	}
	for _, owner := range f.Chain {
		lists = append(lists, append([]int{owner.Depth}, d.refer(owner.Kind, owner.Path(), owner.State, owner.remarks())...))
	}
	d.Findings = append(d.Findings, lists)
}

func (d *scriptData) refer(texts ...string) []int {
	references := make([]int, len(texts))
	for i, text := range texts {
		position, known := d.positions[text]
		if !known {
			position = len(d.Strings)
			d.positions[text] = position
			d.Strings = append(d.Strings, termtext.Clean(text))
		}
		references[i] = position
	}
	return references
}
