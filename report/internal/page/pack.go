package page

import (
	"encoding/json"

	"auditor/internal/termtext"
)

// packed is the page's data, with each distinct string stored once and referred to by position.
// assets/data.js unpacks it, and lists the fields in the same order.
type packed struct {
	Strings  []string        `json:"strings"`
	Findings []packedFinding `json:"findings"`
	Actions  [][]int         `json:"actions"`

	positions map[string]int
}

// packedFinding holds a finding's fields, its evidence, its related objects, and then one list for each owner.
type packedFinding [][]int

// pack returns JSON that is safe inside a script element, since encoding/json escapes "<".
func pack(p *Page) ([]byte, error) {
	data := &packed{Strings: []string{}, Findings: []packedFinding{}, Actions: [][]int{}, positions: map[string]int{}}
	for _, findings := range [][]Finding{p.Open, p.Allowed, p.Unverified, p.Resolved} {
		for i := range findings {
			data.Findings = append(data.Findings, data.finding(&findings[i]))
		}
	}
	for _, a := range p.Actions {
		data.Actions = append(data.Actions, data.refer(a.Stage, a.Object, a.Reason, a.Due, a.Finding))
	}
	return json.Marshal(data)
}

func (p *packed) finding(f *Finding) packedFinding {
	out := packedFinding{
		p.refer(f.ID, f.Check, f.Reason, f.Severity, f.Status, f.APIVersion, f.Kind, f.Path, f.Namespace, f.UID,
			f.Message, f.Collector, f.Remedy, f.Command, f.FirstSeen, f.Allowed),
		p.refer(f.Evidence...),
		p.refer(f.Related...),
	}
	for _, owner := range f.Chain {
		out = append(out, append([]int{owner.Depth}, p.refer(owner.Kind, owner.Path, owner.State, owner.Remarks)...))
	}
	return out
}

func (p *packed) refer(texts ...string) []int {
	references := make([]int, len(texts))
	for i, text := range texts {
		position, known := p.positions[text]
		if !known {
			position = len(p.Strings)
			p.positions[text] = position
			p.Strings = append(p.Strings, termtext.Clean(text))
		}
		references[i] = position
	}
	return references
}
