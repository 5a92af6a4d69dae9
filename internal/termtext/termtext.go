// Package termtext makes text from a cluster safe to show: it cannot move the cursor, reorder a line or hide.
package termtext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hidden reports whether a character acts on a display, or on its neighbours, instead of being seen.
func Hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// Persian, Indic scripts and emoji are spelled with the two joiners.
	if r == '\u200c' || r == '\u200d' {
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Clean returns text as one line, with hidden characters and invalid UTF-8 spelled as Go escapes.
// Cleaning twice changes nothing more.
func Clean(text string) string {
	if isClean(text) {
		return text
	}
	return replaceHidden(text, func(hidden string) string {
		quoted := strconv.QuoteToASCII(hidden)
		return quoted[1 : len(quoted)-1]
	})
}

// Command returns a POSIX shell command as one visible line that does exactly what the original does.
// [Clean] would not do: it changes a quoted name, so the command would act on another object.
func Command(command string) string {
	if isClean(command) {
		return command
	}
	if strings.ContainsRune(command, 0) {
		return "# this command holds a NUL byte, which no shell can pass"
	}
	format := replaceHidden(printfEscaper.Replace(command), func(hidden string) string {
		var octal []byte
		for _, b := range []byte(hidden) {
			octal = fmt.Appendf(octal, `\%03o`, b)
		}
		return string(octal)
	})
	return `eval "$(printf -- '` + format + `')"`
}

// An interactive shell may expand "!" anywhere inside double quotes.
var printfEscaper = strings.NewReplacer(`\`, `\\`, `%`, `%%`, `'`, `\047`, `!`, `\041`)

func isClean(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, Hidden)
}

// replaceHidden replaces each hidden character, and each invalid byte, with its spelling.
func replaceHidden(text string, spell func(hidden string) string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if Hidden(r) || (r == utf8.RuneError && size == 1) {
			out.WriteString(spell(text[:size]))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
