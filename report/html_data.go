package report

import (
	"cmp"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"auditor/internal/termtext"
	"auditor/internal/words"
)

// maxShared is how many distinct strings are remembered at a time. Most are in one finding only, and the few that all
// share are simply stored once more whenever the memory starts afresh.
const maxShared = 1 << 15

// scriptData is one pass over what the page's script lists, in which strings are stored apart and referred to by position.
// internal/page/assets/data.js unpacks it, and names the fields in the same order.
type scriptData struct {
	positions map[string]int
	stored    int
	// store is called with each string that takes the next position.
	store func(string)
}

// writeScriptData writes JSON that is safe inside a script element, since "<" is escaped. So as to hold none of it in
// memory, it goes over the report twice: for the strings, and then for the lists that refer to them.
func (v htmlView) writeScriptData(w io.Writer) error {
	out := jsontext.NewEncoder(w, jsonOptions, jsontext.EscapeForHTML(true))
	var err error
	write := func(tokens ...jsontext.Token) {
		for _, token := range tokens {
			err = cmp.Or(err, out.WriteToken(token))
		}
	}
	actions := byUrgency(v.Actions)

	write(jsontext.BeginObject, jsontext.String("strings"), jsontext.BeginArray)
	data := &scriptData{positions: map[string]int{}, store: func(text string) { write(jsontext.String(termtext.Clean(text))) }}
	for f, status := range v.listed {
		data.finding(f, status)
	}
	for _, a := range actions {
		data.refer(a.texts()...)
	}

	write(jsontext.EndArray, jsontext.String("findings"), jsontext.BeginArray)
	data = &scriptData{positions: map[string]int{}, store: func(string) {}}
	for f, status := range v.listed {
		err = cmp.Or(err, json.MarshalEncode(out, data.finding(f, status)))
	}
	write(jsontext.EndArray, jsontext.String("actions"), jsontext.BeginArray)
	for _, a := range actions {
		err = cmp.Or(err, json.MarshalEncode(out, data.refer(a.texts()...)))
	}
	write(jsontext.EndArray, jsontext.EndObject)
	return err
}

// listed yields the findings in the page's order.
func (v htmlView) listed(yield func(*Finding, Status) bool) {
	for _, list := range []struct {
		findings []*Finding
		status   Status
	}{
		{v.overview.open, ""}, {v.overview.allowed, ""}, {v.overview.baselined, ""}, {v.overview.pruned, "pruned"},
		{v.unverified, Unverified}, {v.resolved, Resolved},
	} {
		for _, f := range list.findings {
			if !yield(f, cmp.Or(list.status, f.Status)) {
				return
			}
		}
	}
}

func (a *Action) texts() []string {
	return []string{a.stage(), a.Object.String(), a.Reason, words.Minute(a.Due), a.Finding}
}

// finding returns a finding's fields, its evidence, its related objects, and then one list for each owner.
func (d *scriptData) finding(f *Finding, status Status) [][]int {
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
	return lists
}

func (d *scriptData) refer(texts ...string) []int {
	references := make([]int, len(texts))
	for i, text := range texts {
		position, known := d.positions[text]
		if !known {
			if len(d.positions) == maxShared {
				clear(d.positions)
			}
			position = d.stored
			d.positions[text] = position
			d.stored++
			d.store(text)
		}
		references[i] = position
	}
	return references
}
