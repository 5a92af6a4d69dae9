package dump

import (
	"fmt"
	"strings"
	"testing"
)

func refusesNumbers(t testing.TB, text string) {
	t.Helper()
	if _, err := readWith(defaultLimits, strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), "values (save it as JSON)") {
		t.Errorf("got %v", err)
	}
}

func withNumbers(count int) string { return podYAML + "x: [" + strings.Repeat("0,", count) + "0]\n" }

func TestYAMLWithTooManyValuesIsRefused(t *testing.T) { refusesNumbers(t, withNumbers(maxYAMLNodes)) }

// BenchmarkTooManyValues shows, in its bytes per operation, that 15 MB of numbers are refused before they are parsed.
func BenchmarkTooManyValues(b *testing.B) {
	text := withNumbers(7_500_000)
	b.ReportAllocs()
	for b.Loop() {
		refusesNumbers(b, text)
	}
}
