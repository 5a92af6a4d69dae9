package printer

import (
	"cmp"
	"fmt"
	"slices"
)

// deepestIndent is the depth beyond which a branch is numbered instead of indented further.
const deepestIndent = 8

// Branch is one line of a drawn tree.
type Branch struct {
	// Index is the node's position in the tree's list.
	Index int
	// Lead goes before the node, and Under before any further lines about it.
	Lead, Under string
}

// Branches draws a tree that is given as the depths, from 1, of its nodes in depth-first order.
// Of a larger tree it draws the limit nearest the root, so that one big subtree cannot crowd out its siblings.
func Branches(depths []int, limit int) []Branch {
	shown := nearestRoot(depths, limit)
	branches := make([]Branch, len(shown))
	// Going backwards, continues[d] tells whether a later sibling follows at depth d.
	var continues [deepestIndent + 1]bool
	for i, index := range slices.Backward(shown) {
		depth := min(max(depths[index], 1), deepestIndent)
		stem := ""
		for _, open := range continues[1:depth] {
			stem += either(open, "│  ", "   ")
		}
		lead := stem + either(continues[depth], "├─ ", "└─ ")
		if depths[index] > deepestIndent {
			lead += fmt.Sprintf("(depth %d) ", depths[index])
		}
		hasChild := depth < deepestIndent && continues[depth+1]
		under := stem + either(continues[depth], "│  ", "   ") + either(hasChild, "│ ", "  ")
		branches[i] = Branch{Index: index, Lead: lead, Under: under}
		continues[depth] = true
		clear(continues[depth+1:])
	}
	return branches
}

func nearestRoot(depths []int, limit int) []int {
	indexes := make([]int, len(depths))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(cmp.Compare(depths[a], depths[b]), cmp.Compare(a, b)) })
	indexes = indexes[:min(limit, len(indexes))]
	slices.Sort(indexes)
	return indexes
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
