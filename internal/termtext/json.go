package termtext

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// EscapeJSON escapes the hidden characters that encoding/json leaves raw, such as DEL, C1 controls and
// bidirectional overrides. They occur only inside strings, so the document's value does not change.
func EscapeJSON(document []byte) []byte {
	var out []byte
	copied := 0
	for at, first := range document { // Ranging over it as a string would copy it.
		if first <= '~' || !utf8.RuneStart(first) {
			continue
		}
		r, size := utf8.DecodeRune(document[at:])
		if !Hidden(r) {
			continue
		}
		out = append(out, document[copied:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
		copied = at + size
	}
	if out == nil {
		return document
	}
	return append(out, document[copied:]...)
}
