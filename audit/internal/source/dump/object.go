package dump

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"auditor/audit/internal/kinds"
)

// place is where something starts. Item is set where Line would not tell it from its neighbours.
type place struct {
	File       string
	Line, Item int
}

func (p place) String() string {
	if p.Item > 0 && p.Line == 1 {
		return p.File + ", item " + strconv.Itoa(p.Item)
	}
	line := p.File + ":" + strconv.Itoa(p.Line)
	if p.Item > 0 {
		return line + ", item " + strconv.Itoa(p.Item)
	}
	return line
}

func (p place) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// item locates the nth item of the list at p, which starts on the given line.
func (p place) item(n, line int) place {
	if line == p.Line {
		return place{p.File, line, n}
	}
	return place{File: p.File, Line: line}
}

// value is a JSON value, with what is needed to tell an object from a list. The spool needs its fields exported.
type value struct {
	At place
	// Other is the whole value, if it is no JSON object.
	Other            []byte
	APIVersion, Kind string
	// Members holds the object's other members, each after a comma.
	Members []byte
	// Named and Partial are for metadata.name and metadata.continue.
	Named, Partial        bool
	HasItems, HasMetadata bool
	// List is the number of the list that the value is an item of.
	List int
	// Mistyped is set if apiVersion or kind is no string.
	Mistyped bool
}

// appendJSON writes the value out again.
func (v *value) appendJSON(out []byte) []byte {
	if v.Other != nil {
		return append(out, v.Other...)
	}
	start := len(out)
	if v.APIVersion != "" {
		out = appendString(append(out, `,"apiVersion":`...), v.APIVersion)
	}
	if v.Kind != "" {
		out = appendString(append(out, `,"kind":`...), v.Kind)
	}
	out = append(out, v.Members...)
	if len(out) == start {
		return append(out, "{}"...)
	}
	out[start] = '{'
	return append(out, '}')
}

func appendString(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // Its one error is for invalid UTF-8, which it has replaced.
	return out
}

// isList does not go by the kind alone, as a custom kind may be called AccessList.
func (v *value) isList() bool {
	_, listKind := itemKind(v.Kind)
	return v.HasItems && (strings.EqualFold(v.Kind, "List") || !v.Named && (listKind || v.Kind == ""))
}

func (v *value) typed() bool { return v.APIVersion != "" && v.Kind != "" }

// itemKind is "Pod" for "PodList", and empty for "List".
func itemKind(listKind string) (string, bool) {
	cut := len(listKind) - len("List")
	if cut < 0 || !strings.EqualFold(listKind[cut:], "List") {
		return "", false
	}
	return listKind[:cut], true
}

// emit hands an object to the visitor, and unpacks a list that was an item of another.
func (r *reader) emit(v *value) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if v.isList() || len(v.Other) > 0 && v.Other[0] == '[' {
		return r.unpack(v)
	}
	f := r.current
	if f.Found && string(v.Other) == "null" { // Go writes an empty array so.
		return nil
	}
	if kind := f.Slot.kind; v.Named && !kind.Empty() && (v.Kind == "" || v.Kind == kind.Kind) {
		v.Kind, v.APIVersion = kind.Kind, cmp.Or(v.APIVersion, kind.GroupVersion().String())
	}
	if problem := v.problem(); problem != "" {
		return f.stray(v, v.At.errorf("%s", problem))
	}
	v.Kind = canonicalKind(v.APIVersion, v.Kind)
	if strings.ContainsFunc(v.Kind, notInKind) {
		return v.At.errorf("not a Kubernetes object: its kind holds more than the letters A to Z and digits")
	}
	v.Members = repairTimes(v.Members)
	f.objects++
	r.scratch = v.appendJSON(r.scratch[:0])
	r.refused = r.visit(Document{JSON: r.scratch, APIVersion: v.APIVersion, Kind: v.Kind, Origin: v.At.String(), File: f, List: v.List})
	return r.refused
}

func (v *value) isDiscovery() bool { return strings.HasPrefix(v.APIVersion, "apidiscovery.k8s.io/") }

// inPlaceOfObjects reports whether the value is what a request for objects can bring instead of them.
func (v *value) inPlaceOfObjects() bool {
	return strings.HasPrefix(v.APIVersion, "meta.k8s.io/") || v.Kind == "Status" && v.APIVersion == "v1"
}

func (v *value) problem() string {
	const notObject, advice = "not a Kubernetes object: ", " (use kubectl get -o yaml or -o json)"
	switch {
	case v.Other != nil:
		return notObject + "it is a plain value" + advice
	case v.Mistyped:
		return notObject + "its apiVersion or kind is not a string"
	case v.Kind == "":
		return notObject + "it has no kind"
	case v.APIVersion == "":
		return notObject + "it has no apiVersion"
	case v.Kind == "Table" && strings.HasPrefix(v.APIVersion, "meta.k8s.io/"):
		return "this is a Table, which holds only what kubectl prints" + advice
	case v.Kind == "PartialObjectMetadata":
		return "this is metadata alone, which does not say what kind of object it is" + advice
	case v.Kind == "Status" && v.APIVersion == "v1":
		return "this is a Status, which the API server sends in place of objects when a request fails"
	case v.isDiscovery():
		return notObject + "it describes the API"
	case !v.Named:
		return notObject + "it has no metadata.name, or the file is cut short"
	}
	return ""
}

func notInKind(r rune) bool {
	return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func canonicalKind(apiVersion, spelling string) string {
	group, _, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group = ""
	}
	for _, kind := range kinds.Builtin() {
		if kind.Group == group && kind.Answers(spelling) {
			return kind.Kind
		}
	}
	return spelling
}
