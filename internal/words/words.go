// Package words spells numbers and times the same way in every format that people read.
package words

import (
	"slices"
	"strconv"
	"strings"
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

// Kinds spells a count of objects of one kind: "1 Ingress", "2 NetworkPolicies".
func Kinds(n int, kind string) string {
	plural := kind + "s"
	switch stem, endsInY := strings.CutSuffix(kind, "y"); {
	case endsInY && strings.TrimRight(stem, "aeiou") == stem:
		plural = stem + "ies"
	case slices.ContainsFunc([]string{"ss", "us", "x", "ch", "sh"}, func(end string) bool { return strings.HasSuffix(kind, end) }):
		plural = kind + "es"
	case strings.HasSuffix(kind, "s"):
		plural = kind
	}
	return Number(n) + " " + Agree(n, kind, plural)
}

// Some joins the first few names and counts the rest: "a, b and c", or "a, b, c and 4 more".
func Some(names []string, shown int) string {
	if len(names) > shown {
		names = append(names[:shown:shown], Number(len(names)-shown)+" more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// Bytes spells a size in the binary units of Kubernetes' storage: "512 MiB", "1.5 TiB".
func Bytes(n int64) string {
	size, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for ; size >= 1024; units = units[1:] {
		size /= 1024
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0") + " " + units[0]
}
