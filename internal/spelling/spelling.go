// Package spelling finds the word that someone meant to type.
package spelling

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Fold drops what people vary freely: case, hyphens, underscores and spaces.
func Fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// Nearest returns the valid word that is most like word, if any is near enough to have been meant:
// a few slips away, or else one that holds it or is held by it. The earlier of two equals wins.
func Nearest(word string, valid []string) (string, bool) {
	const longest = 300 // Longer than any name; the distance takes quadratic time.
	word = Fold(word)
	if word == "" || len(word) > longest {
		return "", false
	}
	best, bestDistance := "", -1
	for _, candidate := range valid {
		folded := Fold(candidate)
		distance := levenshtein.ComputeDistance(word, folded)
		if near(word, folded, distance) && (bestDistance < 0 || distance < bestDistance) {
			best, bestDistance = candidate, distance
		}
	}
	return best, bestDistance >= 0
}

func near(word, candidate string, distance int) bool {
	shorter := min(utf8.RuneCountInString(word), utf8.RuneCountInString(candidate))
	if shorter < 4 {
		return distance <= 1
	}
	// Swapping two letters costs two.
	return distance <= max(2, shorter/3) || strings.Contains(candidate, word) || strings.Contains(word, candidate)
}

// Hint ends a message about an unknown word: with the nearest valid one, or else with all of them.
func Hint(word string, valid []string) string {
	if nearest, ok := Nearest(word, valid); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of " + strings.Join(valid, ", ")
}
