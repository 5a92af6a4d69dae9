package graph

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"auditor/report"
)

// Dump is what only a snapshot that was made from files has.
type Dump struct {
	// Gaps are those of no single kind.
	Gaps    []report.Gap
	Notices []report.Notice
	// Extensions holds the API groups whose kinds were also served in the retired "extensions" group.
	Extensions map[string]bool
	// ReadAt holds, for a lock or an object that is being deleted, the earliest time at which its part of the dump may have been read.
	ReadAt map[*Object]time.Time
}

// ReadAt returns the time against which a lock or a deletion is judged. In a dump that took long, that is before Now.
func (s *Snapshot) ReadAt(o *Object) time.Time {
	if at, early := s.Dump.ReadAt[o]; early {
		return at
	}
	return s.Now
}

// redaction is what troubleshoot.sh puts in place of the text that it hides.
const redaction = "***HIDDEN***"

// Redacted reports whether a collector hid some of the text.
func Redacted(text string) bool { return strings.Contains(text, redaction) }

// compareCopies orders two copies of one name, the older first.
func compareCopies(a, b *Object) int {
	// A copy that was never applied has no version, and counts as the oldest.
	first, _ := strconv.ParseUint(a.ResourceVersion, 10, 64)
	second, _ := strconv.ParseUint(b.ResourceVersion, 10, 64)
	return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(first, second))
}
