package facts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditor/internal/glob"
)

// fields is an object, or a part of one, as JSON decodes it.
type fields = map[string]any

// Path leads to values in an object. With a leading dot it starts at the top, and without one beside a reference's name.
// It passes through lists. `..key` is at any depth, a key may hold `*`, `[a.b/c]` is a key with dots, and `[type=Ready]`
// picks items of a list, as `[type!=Ready]` picks the others.
type Path struct {
	text  string
	steps []step
}

type step struct {
	key  string
	deep bool
	// equals is set for a step that picks the items whose key has this value, or with negated those whose key has not.
	equals  string
	negated bool
}

var stepSyntax = regexp.MustCompile(`^(?:(\.\.?)([-\w*]+)|\.?\[\*?\]|\.?\[["']?([-\w./*]+)["']?(?:(!?)=([-\w./*]+))?\])`)

// UnmarshalText parses a path.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path{text: string(text)}
	rest := p.text
	if !p.fromTop() {
		rest = "." + rest
	}
	for rest != "" {
		match := stepSyntax.FindStringSubmatch(rest)
		if match == nil {
			return fmt.Errorf("%q is not a path at %q; write it as in .spec.login.secretName or .metadata.labels[acme.io/store]", text, rest)
		}
		if key := cmp.Or(match[2], match[3]); key != "" {
			if _, err := strconv.Atoi(match[3]); err == nil {
				return fmt.Errorf("%q picks an item by number; leave the number out, and every item is read", text)
			}
			p.steps = append(p.steps, step{key: key, deep: match[1] == "..", equals: match[5], negated: match[4] == "!"})
		}
		rest = rest[len(match[0]):]
	}
	if len(p.steps) == 0 {
		return fmt.Errorf("%q names no field", text)
	}
	return nil
}

// MarshalText gives the path as it was written.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.text), nil }

// IsZero reports whether no path was given.
func (p Path) IsZero() bool { return p.text == "" }

func (p Path) String() string { return p.text }

func (p Path) fromTop() bool { return strings.HasPrefix(p.text, ".") }

// site is a value's surroundings: the whole object, and the part of it that holds the value.
type site struct{ top, beside fields }

// each visits the values at the path, each item of a list on its own.
func (p Path) each(at site, visit func(value any, holder fields)) {
	switch {
	case p.IsZero():
	case p.fromTop():
		descend(at.top, nil, p.steps, visit)
	default:
		descend(at.beside, nil, p.steps, visit)
	}
}

func descend(value any, holder fields, steps []step, visit func(any, fields)) {
	if list, isList := value.([]any); isList {
		for _, item := range list {
			descend(item, holder, steps, visit)
		}
		return
	}
	if len(steps) == 0 {
		if value != nil {
			visit(value, holder)
		}
		return
	}
	object, _ := value.(fields)
	switch next := steps[0]; {
	case object == nil:
	case next.equals != "":
		if glob.Match(next.equals, scalar(object[next.key])) != next.negated {
			descend(object, holder, steps[1:], visit)
		}
	case !next.deep && !strings.Contains(next.key, "*"):
		descend(object[next.key], object, steps[1:], visit)
	default:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if glob.Match(next.key, key) {
				descend(object[key], object, steps[1:], visit)
			}
			if next.deep {
				descend(object[key], object, steps, visit)
			}
		}
	}
}

// texts returns the plain values at the path that are not empty.
func (p Path) texts(at site) []string {
	var texts []string
	p.each(at, func(value any, _ fields) {
		if text := scalar(value); text != "" {
			texts = append(texts, text)
		}
	})
	return texts
}

// first returns the first of [Path.texts], or "".
func (p Path) first(at site) string { return cmp.Or(p.texts(at)...) }

// scalar spells a plain value, and gives "" for any other.
func scalar(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool, int64:
		return fmt.Sprint(value)
	}
	return ""
}

// Condition is "PATH", which holds if a value is there that is not empty text, or "PATH=a|b*", if one matches.
type Condition struct {
	text   string
	path   Path
	values []string
}

// UnmarshalText parses a condition.
func (c *Condition) UnmarshalText(text []byte) error {
	*c = Condition{text: string(text)}
	path, depth := c.text, 0
	for i, char := range c.text {
		switch {
		case char == '[':
			depth++
		case char == ']':
			depth--
		case char == '=' && depth == 0 && c.values == nil:
			path, c.values = c.text[:i], strings.Split(c.text[i+1:], "|")
		}
	}
	if slices.ContainsFunc(c.values, func(value string) bool { return value == "" || value[0] == '=' || !glob.Valid(value) }) {
		return errors.New(strconv.Quote(c.text) + " is not a condition; write it as in .status.phase=Succeeded|Failed")
	}
	return c.path.UnmarshalText([]byte(path))
}

// MarshalText gives the condition as it was written.
func (c Condition) MarshalText() ([]byte, error) { return []byte(c.text), nil }

func (c Condition) String() string { return c.text }

func (c Condition) holds(at site) (holds bool) {
	c.path.each(at, func(value any, _ fields) { holds = holds || value != "" && anyGlob(c.values, scalar(value)) })
	return holds
}

func anyHolds(conditions []Condition, at site) bool {
	return slices.ContainsFunc(conditions, func(c Condition) bool { return c.holds(at) })
}

// applies reports whether all of when hold, and none of unless.
func applies(when, unless []Condition, at site) bool {
	return !slices.ContainsFunc(when, func(c Condition) bool { return !c.holds(at) }) && !anyHolds(unless, at)
}
