package policy

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/selection"
)

// filterIndex finds the few filters that may match a subject, among thousands.
type filterIndex struct {
	// byLiteral files each filter by some text that the values of one field must have. The rest can match anything.
	byLiteral map[literal][]int
	rest      []int
	// probes lists the distinct places of the literals.
	probes []probe
}

// A field is a label's key or one of these, which no key can be.
const (
	namespaceField = "@namespace"
	nameField      = "@name"
)

// probe is so many bytes of a field, in some place.
type probe struct {
	field  string
	length int
	place  place
}

type place uint8

const (
	atStart place = iota
	atEnd
	inside
)

// literal is the text that a probe must find.
type literal struct {
	probe
	text string
}

func newFilterIndex(filters []filter) *filterIndex {
	x := &filterIndex{byLiteral: map[literal][]int{}}
	crowding := func(literals []literal) (n int) {
		for _, a := range literals {
			n += len(x.byLiteral[a])
		}
		return n
	}
	for i := range filters {
		choices := x.literals(&filters[i])
		if len(choices) == 0 {
			x.rest = append(x.rest, i)
			continue
		}
		for _, a := range slices.MinFunc(choices, func(a, b []literal) int { return crowding(a) - crowding(b) }) {
			x.byLiteral[a] = append(x.byLiteral[a], i)
			if !slices.Contains(x.probes, a.probe) {
				x.probes = append(x.probes, a.probe)
			}
		}
	}
	return x
}

// literalOf returns the literal part of the pattern that the fewest filters have. Its text is empty if there is none.
func (x *filterIndex) literalOf(field, pattern string) literal {
	const special = `*?[]\`
	first, last := strings.IndexAny(pattern, special), strings.LastIndexAny(pattern, special)
	var choices []literal
	offer := func(text string, at place) {
		if text != "" {
			choices = append(choices, literal{probe{field, len(text), at}, text})
		}
	}
	if first < 0 {
		return literal{probe{field, len(pattern), atStart}, pattern}
	}
	offer(pattern[:first], atStart)
	offer(pattern[last+1:], atEnd)
	if !strings.ContainsAny(pattern, `[]\`) {
		for text := range strings.FieldsFuncSeq(pattern[first:last], func(c rune) bool { return c == '*' || c == '?' }) {
			offer(text, inside)
		}
	}
	if choices == nil {
		return literal{}
	}
	return slices.MinFunc(choices, func(a, b literal) int { return len(x.byLiteral[a]) - len(x.byLiteral[b]) })
}

// literals returns a list for each field that the filter narrows. A matching subject has one literal of every list.
func (x *filterIndex) literals(f *filter) (lists [][]literal) {
	add := func(field string, patterns []string) {
		var list []literal
		for _, pattern := range patterns {
			a := x.literalOf(field, pattern)
			if a.text == "" {
				return
			}
			list = append(list, a)
		}
		if list != nil {
			lists = append(lists, list)
		}
	}
	add(namespaceField, f.namespaces)
	add(nameField, f.names)
	requirements, _ := f.selector.Requirements()
	for _, r := range requirements {
		if slices.Contains([]selection.Operator{selection.Equals, selection.DoubleEquals, selection.In}, r.Operator()) {
			add(r.Key(), r.ValuesUnsorted())
		}
	}
	return lists
}

// candidates returns, in order, the positions of the filters that may match.
func (x *filterIndex) candidates(s Subject) []int {
	var found []int
	for _, p := range x.probes {
		value := s.valueOf(p.field)
		first, last := 0, len(value)-p.length
		switch p.place {
		case atStart:
			last = min(last, 0)
		case atEnd:
			first = max(last, 0)
		case inside:
		}
		for i := first; i <= last; i++ {
			found = append(found, x.byLiteral[literal{p, value[i : i+p.length]}]...)
		}
	}
	if found == nil {
		return x.rest
	}
	found = append(found, x.rest...)
	slices.Sort(found)
	return slices.Compact(found)
}

func (s Subject) valueOf(field string) string {
	switch {
	case field == namespaceField:
		return s.home()
	case field == nameField:
		return s.Name
	case s.Labels == nil:
		return ""
	}
	return s.Labels.Get(field)
}
