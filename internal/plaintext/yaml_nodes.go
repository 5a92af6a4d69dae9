package plaintext

// YAMLNodes estimates, without parsing, how many nodes the YAML library would make of a text. Each takes some 300 bytes
// while it does. Quotes are not followed, so the estimate may be high; and it may be low by a small factor, but no more.
func YAMLNodes[Text string | []byte](text Text) int {
	nodes := 0
	// entry is the nodes in one entry of the latest bracket: a key alone in a mapping has a value too.
	entry, counted := 1, false
	for i := range len(text) {
		spaced := i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' // Some line breaks are not ASCII.
		switch c := text[i]; {
		case c == ':' && spaced, c == '?':
			nodes, counted = nodes+2, true
		case c == '-' && spaced:
			nodes++
		case c == '[':
			nodes, entry, counted = nodes+1, 1, false
		case c == '{':
			nodes, entry, counted = nodes+1, 2, false
		case c == ',':
			if !counted {
				nodes += entry
			}
			counted = false
		}
	}
	return nodes
}
