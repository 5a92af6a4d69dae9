package termtext

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// The package's default condition follows the locale, which would make output differ between machines.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

// Width is the number of terminal columns that clean text takes.
func Width(text string) int {
	for i := range len(text) {
		if text[i] > '~' {
			return columns.StringWidth(text)
		}
	}
	return len(text)
}

// Wrap cleans text and breaks it at spaces into lines of at most width columns.
// A longer word gets a line to itself, uncut, so that a name can still be searched for and copied.
func Wrap(text string, width int) []string {
	text = Clean(text)
	var lines []string
	start, end, used := 0, 0, 0 // the line so far is text[start:end], and takes used columns
	next := 0
	for word := range strings.SplitSeq(text, " ") {
		at := next
		next += len(word) + 1
		if word == "" {
			continue
		}
		used += at - end + Width(word)
		if used > width && end > start {
			lines = append(lines, text[start:end])
			start, used = at, Width(word)
		}
		end = at + len(word)
	}
	if end > start {
		lines = append(lines, text[start:end])
	}
	return lines
}
