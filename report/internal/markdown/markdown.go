// Package markdown keeps anyone's words from becoming markup.
//
// Backslashes would not do: GitHub and GitLab make mentions, links and emoji of the text that is left once they have been
// read. Both leave code alone, so every doubtful word is set as code.
package markdown

import (
	"regexp"
	"strings"

	"auditor/internal/termtext"
)

var (
	plainWord = regexp.MustCompile(`^[("']*[\pL\pN]+(?:[-/'.,][\pL\pN]+|:\pN+)*[)"']*[.,;:?]?$`)
	backticks = regexp.MustCompile("`+")
)

// Text is a sentence on one line. It must not begin the line, where a number could start a list.
func Text(text string) string {
	all := strings.Fields(termtext.Clean(text))
	for i, word := range all {
		if !plainWord.MatchString(word) || strings.Contains(strings.ToLower(word), "www.") {
			all[i] = Code(word)
		}
	}
	return strings.Join(all, " ")
}

// Code is a code span.
func Code(text string) string {
	text = termtext.Clean(text)
	quote := fence(text, 1)
	if len(quote) > 1 || text == "" {
		text = " " + text + " "
	}
	return quote + text + quote
}

// Command is a block with a shell command, each line after indent. It is empty if the command is.
func Command(indent, command string) string {
	if command == "" {
		return ""
	}
	command = termtext.Command(command)
	quote := indent + fence(command, 3)
	return quote + "sh\n" + indent + command + "\n" + quote + "\n"
}

// fence is a run of backticks that is longer than any in the text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
