package dump

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

const (
	repeatedKey    = `a key appears twice in one object (if files were joined, put a line of "---" between them)`
	tooManyAliases = "YAML aliases make the text far larger than any real dump's do (save it as JSON)"
)

// converter writes YAML nodes as JSON, within a budget that stops aliases from multiplying without end.
type converter struct {
	// origin is the place of the parser's first line.
	origin        place
	spent, budget int
}

// expectation is what a value must be, going by the keys above it. Editors drop quotes, and YAML then
// takes a name for a number.
type expectation int

const (
	anyValue expectation = iota
	textValue
	flagValue
	metadataValue
)

func (e expectation) below(key string) expectation {
	if e == textValue {
		return textValue
	}
	switch key {
	case "metadata":
		return metadataValue
	case "matchLabels":
		return textValue
	case "controller", "blockOwnerDeletion", "optional", "immutable", "suspend":
		return flagValue
	case "ownerReferences":
		return e
	case "name", "generateName", "namespace", "uid", "resourceVersion", "continue", "labels", "annotations":
		if e == metadataValue {
			return textValue
		}
	}
	return anyValue
}

func (c *converter) at(node *yaml.Node) place {
	return place{File: c.origin.File, Line: max(1, c.origin.Line+node.Line-1)}
}

func (c *converter) spend(node *yaml.Node, depth int) error {
	if c.spent += len(node.Value) + 4; c.spent > c.budget {
		return c.at(node).errorf(tooManyAliases)
	}
	if depth > maxDepth {
		return c.at(node).errorf("the YAML is nested more than 10,000 levels deep, or an anchor holds its own alias")
	}
	return nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (c *converter) appendNode(out []byte, node *yaml.Node, want expectation, depth int) ([]byte, error) {
	node = resolve(node)
	err := c.spend(node, depth)
	switch {
	case err != nil:
		return nil, err
	case node.Kind == yaml.ScalarNode:
		return appendScalar(out, node, want), nil
	case node.Kind == yaml.MappingNode:
		pairs, err := c.pairs(node, depth)
		if err != nil {
			return nil, err
		}
		return c.appendPairs(out, pairs, want, depth)
	}
	out = append(out, '[')
	for i, child := range node.Content {
		if i > 0 {
			out = append(out, ',')
		}
		if out, err = c.appendNode(out, child, want, depth+1); err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}

type pair struct {
	key   string
	value *yaml.Node
}

func (c *converter) appendPairs(out []byte, pairs []pair, want expectation, depth int) (_ []byte, err error) {
	out = append(out, '{')
	for i, p := range pairs {
		if i > 0 {
			out = append(out, ',')
		}
		below := want.below(p.key)
		if (p.key == "data" || p.key == "stringData") && slices.ContainsFunc(pairs, holdsTextData) {
			below = textValue
		}
		if out, err = c.appendNode(append(appendString(out, p.key), ':'), p.value, below, depth+1); err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func holdsTextData(p pair) bool {
	return p.key == "kind" && slices.Contains([]string{"ConfigMap", "Secret"}, canonicalKind("v1", p.value.Value))
}

// pairs lists a mapping's own entries, and then those that it merges in and does not override.
func (c *converter) pairs(mapping *yaml.Node, depth int) ([]pair, error) {
	set := pairSet{list: make([]pair, 0, len(mapping.Content)/2)}
	var merged []*yaml.Node
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := resolve(mapping.Content[i]), resolve(mapping.Content[i+1])
		switch err := c.spend(key, depth); {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, c.at(key).errorf("a key is not plain text (is this a template that was never filled in?)")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case !set.add(pair{key.Value, value}):
			return nil, c.at(key).errorf(repeatedKey)
		}
	}
	for _, source := range merged {
		if err := c.merge(&set, resolve(source), depth+1); err != nil {
			return nil, err
		}
	}
	return set.list, nil
}

func (c *converter) merge(into *pairSet, source *yaml.Node, depth int) error {
	if source.Kind != yaml.MappingNode {
		return c.at(source).errorf(`invalid YAML: "<<" merges something that is not a mapping`)
	}
	if err := c.spend(source, depth); err != nil {
		return err
	}
	pairs, err := c.pairs(source, depth)
	c.spent += len(pairs)
	for _, p := range pairs {
		into.add(p)
	}
	return err
}

// pairSet has an index only once it is large, as nearly all mappings are small.
type pairSet struct {
	list  []pair
	index map[string]bool
}

func (s *pairSet) add(p pair) bool {
	const small = 16
	if len(s.list) < small {
		if slices.ContainsFunc(s.list, func(other pair) bool { return other.key == p.key }) {
			return false
		}
		s.list = append(s.list, p)
		return true
	}
	if s.index == nil {
		s.index = map[string]bool{}
		for _, other := range s.list {
			s.index[other.key] = true
		}
	}
	if s.index[p.key] {
		return false
	}
	s.index[p.key], s.list = true, append(s.list, p)
	return true
}

// appendScalar leaves as text whatever JSON has no form for, such as a timestamp.
func appendScalar(out []byte, node *yaml.Node, want expectation) []byte {
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return append(out, "null"...)
	case want == textValue:
	case tag == "!!bool" || want == flagValue && node.Style == 0:
		// Kubernetes reads YAML 1.1, in which all of these are booleans.
		switch strings.ToLower(node.Value) {
		case "true", "yes", "on", "y":
			return append(out, "true"...)
		case "false", "no", "off", "n":
			return append(out, "false"...)
		}
		return appendNumberOrText(out, node)
	default:
		return appendNumberOrText(out, node)
	}
	return appendString(out, node.Value)
}

func appendNumberOrText(out []byte, node *yaml.Node) []byte {
	if tag := node.ShortTag(); tag != "!!int" && tag != "!!float" {
		return appendString(out, node.Value)
	}
	if raw := jsontext.Value(node.Value); raw.Kind() == '0' && raw.IsValid() {
		return append(out, raw...)
	}
	var whole int64
	if node.ShortTag() == "!!int" && node.Decode(&whole) == nil {
		return strconv.AppendInt(out, whole, 10)
	}
	var number float64
	if node.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
		return strconv.AppendFloat(out, number, 'g', -1, 64)
	}
	return appendString(out, node.Value)
}
