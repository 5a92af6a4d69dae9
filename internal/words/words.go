// Package words spells numbers and times the same way in every format that people read.
package words

import (
	"strconv"
	"time"
)

// Number spells a count with thousands separators.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count spells a count with a noun that agrees with it: "1 gap", "1,200 gaps". For other plurals, use [Agree].
func Count(n int, noun string) string { return Number(n) + " " + Agree(n, noun, noun+"s") }

// Agree picks the form of a word or phrase that goes with a count.
func Agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Minute spells a time in UTC, and the zero time as nothing.
func Minute(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}
