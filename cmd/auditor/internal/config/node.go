package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"auditor/internal/spelling"
)

func (p *parser) at(node *yaml.Node) string { return p.name + ":" + strconv.Itoa(node.Line) }

func (p *parser) errorf(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s: %w", p.at(node), fmt.Errorf(format, args...))
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// elements takes nothing for an empty list, and anything else for a list of one.
func elements(node *yaml.Node) []*yaml.Node {
	switch resolved := resolve(node); {
	case resolved.Kind == yaml.SequenceNode:
		return resolved.Content
	case isNull(resolved):
		return nil
	}
	return []*yaml.Node{node}
}

var (
	credentialKey   = regexp.MustCompile(`(token|password|secret|secretkey|accesskey|accesskeyid|apikey|webhook|webhookurl)$`)
	credentialValue = regexp.MustCompile(`hooks\.slack\.com/\w|\bxox[a-z]-\w|://[^/@\s]*:[^/@\s]+@`)
)

const noCredentials = "credentials do not belong in the config file: use the environment " +
	"(SLACK_WEBHOOK_URL, SLACK_BOT_TOKEN, AWS_*, AUDITOR_<FLAG>, or a route's webhookEnv)"

// inspect refuses what is wrong wherever it stands. It runs first, so that no later message can quote
// a credential, and no later walk can be led round in circles.
func (p *parser) inspect(node *yaml.Node, depth int) error {
	const maxDepth, maxExpanded = 64, 8 * maxSize
	p.visited += len(node.Value) + 8
	switch {
	case depth > maxDepth:
		return p.errorf(node, "nested more than %d levels deep, or an anchor holds its own alias", maxDepth)
	case p.visited > maxExpanded:
		return p.errorf(node, "aliases expand the file past the limit of 8 MiB")
	case node.Kind == yaml.AliasNode:
		return p.inspect(node.Alias, depth+1)
	case credentialValue.MatchString(node.Value):
		return p.errorf(node, noCredentials)
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return p.errorf(node, `put quotes around a value that starts with "!", or YAML takes it for a tag`)
	}
	for _, child := range node.Content {
		if err := p.inspect(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// keys is what a mapping may hold. Case, hyphens and underscores make no difference.
type keys struct {
	spellings []string
	byFold    map[string]string
	// extensions lets keys that start with "x-" hold anchors.
	extensions bool
}

func keysOf(names ...string) *keys {
	k := &keys{byFold: map[string]string{}}
	for _, name := range names {
		k.alias(name, name)
	}
	return k
}

func (k *keys) alias(written, name string) {
	k.spellings = append(k.spellings, written)
	k.byFold[spelling.Fold(written)] = name
}

// entry is a mapping's key, by its proper name, and its value.
type entry struct {
	name       string
	key, value *yaml.Node
}

// entries lists a mapping's own entries, and then those that it merges in and does not override.
// If valid is nil, any key is taken as it is written.
func (p *parser) entries(node *yaml.Node, what string, valid *keys) ([]entry, error) {
	mapping := resolve(node)
	if mapping.Kind != yaml.MappingNode {
		return nil, p.errorf(node, `%s must be made of "key: value" lines`, what)
	}
	var all []entry
	var merged []*yaml.Node
	seen := map[string]*yaml.Node{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := resolve(mapping.Content[i]), mapping.Content[i+1]
		if key.Tag == "!!merge" {
			merged = append(merged, elements(value)...)
			continue
		}
		name, err := p.keyName(key, what, valid)
		switch {
		case err != nil:
			return nil, err
		case seen[name] != nil:
			return nil, p.errorf(key, "%q is already given on line %d", key.Value, seen[name].Line)
		case name != "":
			seen[name], all = key, append(all, entry{name, key, value})
		}
	}
	for _, source := range merged {
		inherited, err := p.entries(source, what, valid)
		if err != nil {
			return nil, err
		}
		for _, e := range inherited {
			if seen[e.name] == nil {
				seen[e.name], all = e.key, append(all, e)
			}
		}
	}
	return all, nil
}

// keyName is empty for a key that is to be passed over.
func (p *parser) keyName(key *yaml.Node, what string, valid *keys) (string, error) {
	folded := spelling.Fold(key.Value)
	switch {
	case key.Kind != yaml.ScalarNode || key.Value == "":
		return "", p.errorf(key, "a key in %s is not a word (is this a template that was never filled in?)", what)
	case valid == nil:
		return key.Value, nil
	case valid.extensions && strings.HasPrefix(key.Value, "x-"):
		return "", nil
	case credentialKey.MatchString(folded):
		return "", p.errorf(key, noCredentials)
	case valid.byFold[folded] == "":
		return "", p.errorf(key, "unknown key %q in %s; %s", key.Value, what, spelling.Hint(key.Value, valid.spellings))
	}
	return valid.byFold[folded], nil
}
