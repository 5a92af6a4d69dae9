package decode

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
)

// The bounds on what is kept of one custom resource. A field with no shape of a reference is a lead only near the top.
const maxLeads, maxDepth, maxPlainDepth, maxComplaints, maxComplaint = 200, 16, 3, 4, 400

// troubleWord is in the type of a condition that is bad when true, and in the name of a field that holds an error.
var troubleWord = regexp.MustCompile(`(?i)error|fail|blocked|stalled|degraded|paused|deleting|terminating`)

// leadReader finds the clues in the outline of an object whose fields are not known.
type leadReader struct {
	*record
	path []string
}

func (r *record) readOutline(top outline) {
	deleting := r.object.Deletion != nil
	for field, status := range top.fields() {
		if field.key == "status" {
			r.clues.Trouble = troubleIn(status, deleting)
		}
	}
	if deleting {
		r.clues.Trouble = cmp.Or(r.clues.Trouble, &graph.Trouble{Names: map[graph.Token]string{}})
		r.object.Deletion.Complaints = r.clues.Trouble.Complaints
	}
	reader := leadReader{r, make([]string, 0, maxDepth)}
	for field, inside := range top.fields() {
		if field.key != "status" || deleting {
			reader.read(field, inside, surroundings{})
		}
	}
	// A map has no order, so the bound is applied after sorting.
	slices.SortFunc(r.leads, compareLeads)
	r.leads = slices.Compact(r.leads)
	r.leads = r.leads[:min(len(r.leads), maxLeads)]
	slices.Sort(r.clues.Labels)
	r.clues.Labels = slices.Compact(r.clues.Labels)
	r.sortPicks()
}

// lead is a [graph.Lead] with the field that it is in.
type lead struct {
	field unique.Handle[graph.Field]
	graph.Lead
}

func byField(sorted []lead) (fields []graph.FieldLeads) {
	all, start := make([]graph.Lead, len(sorted)), 0
	for i, l := range sorted {
		if all[i] = l.Lead; i+1 == len(sorted) || sorted[i+1].field != l.field {
			fields, start = append(fields, graph.FieldLeads{Field: l.field, Leads: all[start : i+1]}), i+1
		}
	}
	return fields
}

func compareLeads(a, b lead) int {
	if a.field == b.field {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	}
	rank := func(f graph.Field) int {
		order := []bool{false, true}
		return 4*slices.Index(order, !f.Shaped) + 2*slices.Index(order, f.Optional) + slices.Index(order, f.Joined)
	}
	x, y := a.field.Value(), b.field.Value()
	return cmp.Or(rank(x)-rank(y), strings.Compare(x.Path, y.Path), strings.Compare(x.Kind, y.Kind), strings.Compare(x.Group, y.Group))
}

// surroundings is what the object that holds a field says about it.
type surroundings struct {
	namespace string
	optional  bool
	about     graph.About
}

func (l *leadReader) read(field entry, inside outline, around surroundings) {
	if len(l.path) == maxDepth {
		return
	}
	l.path = append(l.path, field.key)
	switch shaped := endsIn(field.key, "Ref", "Refs", "Reference", "References"); {
	case l.selectorPicks(field, inside, around.about):
	case !field.isObject:
		shaped = shaped || endsIn(field.key, "Name")
		if shaped || endsIn(field.key, "Secret", "ConfigMap") || len(l.path) <= maxPlainDepth && !notAName(field.key) {
			l.lead(graph.Field{Shaped: shaped, Optional: around.optional}, around.namespace, field.text)
		}
	case endsIn(field.key, "labels", "Labels"):
		for label := range inside.fields() {
			l.clues.Labels = append(l.clues.Labels, graph.TokenOf(label.key), graph.LabelToken(label.key, label.text))
		}
	case !endsIn(field.key, "annotations", "Annotations"):
		l.readObject(field.key, inside, shaped, around)
	}
	l.path = l.path[:len(l.path)-1]
}

func (l *leadReader) readObject(key string, inside outline, shaped bool, outer surroundings) {
	around := surroundings{optional: outer.optional}
	var name, kind, group string
	for field := range inside.fields() {
		switch field.key {
		case "name":
			name = field.text
		case "namespace":
			around.namespace = field.text
		case "kind", "kinds", "resource", "resources":
			around.about |= aboutKind(field.text)
			if field.key == "kind" || field.key == "resource" && kind == "" {
				kind = field.text
			}
		case "group", "apiGroup":
			group = cmp.Or(field.text, group)
		case "apiVersion":
			group = cmp.Or(group, schema.FromAPIVersionAndKind(field.text, "").Group)
		case "optional", "create":
			around.optional = around.optional || field.text == "true"
		case "kubeConfig", "kubeconfig", "kubeContext":
			around.optional = true
		}
	}
	if around.about == 0 {
		around.about = cmp.Or(l.shared.aboutKey(key), outer.about&^graph.AboutOthers)
	}
	if shaped = shaped || kind != ""; name != "" && (shaped || len(l.path) <= maxPlainDepth || endsIn(key, "secret", "Secret", "onfigMap")) {
		remote := cmp.Or(inside.text("cluster"), inside.text("clusterName"), inside.text("context")) != ""
		l.lead(graph.Field{Group: group, Kind: kind, Shaped: shaped, Optional: around.optional || remote}, around.namespace, name)
	}
	for field, deeper := range inside.fields() {
		l.read(field, deeper, around)
	}
}

// notAName reports whether a field's name says that its value is no object's name, or may be a credential.
func notAName(key string) bool {
	return slices.Contains([]string{"name", "namespace", "kind", "group", "apiGroup", "apiVersion", "type", "resource"}, key) ||
		endsIn(strings.ToLower(key), "password", "token", "key")
}

func (l *leadReader) lead(field graph.Field, namespace, name string) {
	if first, rest, joined := strings.Cut(name, "/"); joined && field.Shaped && first != "" {
		namespace, name, field.Joined = first, rest, true
	}
	if !isName(name) || namespace != "" && !isName(namespace) || !field.Shaped && (name == "true" || name == "false") {
		return
	}
	path := make([]byte, 0, 128)
	for _, key := range l.path {
		path = append(append(path, '.'), key...)
	}
	field.Path = cachedText(&l.shared.texts, path[1:])
	found := lead{l.shared.field(field), graph.Lead{Name: l.spell(name)}}
	if namespace != "" {
		found.Namespace = l.spell(namespace)
	}
	l.leads = append(l.leads, found)
}

// spell returns a name's token. The text is kept only if a finding may have to quote it.
func (l *leadReader) spell(name string) graph.Token {
	token := graph.TokenOf(name)
	if trouble := l.clues.Trouble; trouble != nil {
		trouble.Names[token] = strings.Clone(name)
	}
	return token
}

// troubleIn returns what a status says is wrong, or nil.
func troubleIn(status outline, deleting bool) *graph.Trouble {
	var conditions, fields []graph.Problem
	notReady := false
	for field, inside := range status.fields() {
		switch {
		case field.key == "conditions":
			kind, state := inside.text("type"), inside.text("status")
			notReady = notReady || state == "False" && (kind == "Ready" || kind == "Available")
			message := inside.text("message")
			if deleting && state == "True" { // Such as a pause, which needs no more words.
				message = cmp.Or(message, inside.text("reason"), state)
			}
			if message != "" && troubleWord.MatchString(kind) != (state == "False") || state == "Unknown" && graph.SaysAbsent(message) {
				conditions = append(conditions, complaint(kind, inside.text("reason"), message))
			}
		case field.key == "ready" || field.key == "readyToUse":
			notReady = notReady || field.text == "false"
		case field.key == "phase" || field.key == "state":
			notReady = notReady || strings.EqualFold(field.text, "failed") || strings.EqualFold(field.text, "error")
		case strings.Contains(field.text, " ") && (field.key == "message" || troubleWord.MatchString(field.key)):
			fields = append(fields, complaint(field.key, "", field.text))
		case deleting && field.isObject && troubleWord.MatchString(field.key) && inside.text("message") != "":
			fields = append(fields, complaint(field.key, "", inside.text("message")))
		case field.key == "reason" && graph.SaysAbsent(field.text):
			fields = append(fields, complaint(field.key, "", field.text))
		case field.isObject:
			fields = append(fields, nestedAbsences(inside)...)
		}
	}
	slices.SortFunc(fields, func(a, b graph.Problem) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Reason, b.Reason))
	})
	all := slices.Concat(conditions, fields)
	if deleting {
		slices.SortStableFunc(all, func(a, b graph.Problem) int { return bearing(a) - bearing(b) })
	}
	if len(all) == 0 && !notReady {
		return nil
	}
	return &graph.Trouble{Complaints: all[:min(len(all), maxComplaints)], NotReady: notReady, Names: map[graph.Token]string{}}
}

// nestedAbsences returns the conditions of one part of a status, such as a policy's ancestor, that say that something is not there.
func nestedAbsences(part outline) (absences []graph.Problem) {
	for field, inside := range part.fields() {
		if field.key == "conditions" && inside.text("status") == "False" && graph.SaysAbsent(inside.text("message")) {
			absences = append(absences, complaint(inside.text("type"), inside.text("reason"), inside.text("message")))
		}
	}
	return absences
}

func complaint(kind, reason, message string) graph.Problem {
	p := problem(strings.Clone(kind), strings.Clone(reason), message)
	if len(p.Message) > maxComplaint {
		p.Message = strings.ToValidUTF8(p.Message[:maxComplaint], "") + "…"
	}
	p.Message = strings.Clone(p.Message)
	return p
}

// mayNameOwner reports whether an annotation's value is kept because it may be an owner's name, alone or after a namespace or a kind.
func mayNameOwner(o *graph.Object, key, value string) bool {
	if len(o.Owners) > 0 || o.Resource.Builtin && !o.Is(graph.ConfigMap) ||
		!strings.Contains(key, "/") || notAName(key) || endsIn(key, "secret") {
		return false
	}
	if qualifier, name, qualified := strings.Cut(value, "/"); qualified {
		return isName(strings.ToLower(qualifier)) && isName(name)
	}
	return isName(strings.Replace(value, "_", ".", 1))
}

// isName reports whether the text can be an object's name.
func isName(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') && (i == 0 || c != '-' && c != '.' && c != ':') {
			return false
		}
	}
	return text != "" && len(text) <= 253
}

func endsIn(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		// The first letter rules most out, and is quicker to compare.
		if start := len(text) - len(suffix); start >= 0 && text[start] == suffix[0] && text[start:] == suffix {
			return true
		}
	}
	return false
}
