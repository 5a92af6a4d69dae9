package expiry

import (
	"testing"

	"auditor/audit/internal/graph"
)

// A time to live that overflowed, or was misread as negative, would call a new object expired.
func FuzzATimeToLiveNeverEndsBeforeCreation(f *testing.F) {
	for _, value := range []string{"7d", "1h30m", "1.5h", "0", "forever", "2027-06-30", "2027-06-30T120000Z", "99999999999999999999w", "-1h"} {
		f.Add(value)
	}
	const created = 1_800_000_000
	f.Fuzz(func(t *testing.T, value string) {
		for _, mark := range Marks() {
			marked := graph.PairsOf(map[string]string{mark.Label + mark.Annotation: value})
			at, read := mark.Expires(&graph.Object{Created: created, Traits: &graph.Traits{Labels: marked, Annotations: marked}})
			if !at.IsZero() && (!read || mark.Duration.matches(value) && at.Unix() < created) {
				t.Errorf("%s %q gives %v, %v", mark, value, at, read)
			}
		}
	})
}
