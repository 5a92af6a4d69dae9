package plaintext

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func countNodes(node *yaml.Node) int {
	count := 1
	for _, child := range node.Content {
		count += countNodes(child)
	}
	return count
}

func FuzzYAMLNodesIsNeverFarTooLow(f *testing.F) {
	for _, item := range []string{"0,", "{},", "{a},", "a: b,", `"a":1,`, "? a,", "[[]],"} {
		f.Add("[" + strings.Repeat(item, 50) + "]")
		f.Add("{" + strings.Repeat(item, 50) + "}")
	}
	for _, line := range []string{"-\n", "- - a\n", "a:\n", "- a: b\n", "?\n", "a:\r"} {
		f.Add(strings.Repeat(line, 50))
	}
	f.Add(strings.Repeat("-\u2028", 50))
	f.Fuzz(func(t *testing.T, text string) {
		var root yaml.Node
		if yaml.Unmarshal([]byte(text), &root) == nil && countNodes(&root) > 4*YAMLNodes(text)+8 {
			t.Errorf("%q has %d nodes, but the estimate is %d", text, countNodes(&root), YAMLNodes(text))
		}
	})
}
