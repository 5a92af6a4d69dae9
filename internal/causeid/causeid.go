// Package causeid makes the IDs of causes, and says when one is large.
package causeid

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Many is the number of findings from which a message or a digest gives their cause one line.
const Many = 4

// Of returns the ID of the cause that the words identify. It is short, since people type it.
func Of(words ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(words, "\x00")))
	return hex.EncodeToString(sum[:6])
}
