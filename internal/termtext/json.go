package termtext

import (
	"fmt"
	"unicode/utf16"
)

// EscapeJSON escapes the hidden characters that encoding/json leaves raw, such as DEL, C1 controls and
// bidirectional overrides. They occur only inside strings, so the document's value does not change.
func EscapeJSON(document []byte) []byte {
	var out []byte
	copied := 0
	for at, r := range string(document) {
		if r <= '~' || !Hidden(r) {
			continue
		}
		out = append(out, document[copied:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
		copied = at + len(string(r))
	}
	if out == nil {
		return document
	}
	return append(out, document[copied:]...)
}
