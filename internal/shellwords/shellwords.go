// Package shellwords writes command lines that can be pasted.
package shellwords

import (
	"regexp"
	"strings"
)

// plainWord matches what no shell treats specially.
var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:@,+-][A-Za-z0-9_./:@,+=-]*$`)

// Join quotes words for a POSIX shell, and joins them.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
