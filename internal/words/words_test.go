package words_test

import (
	"testing"

	"auditor/internal/words"
)

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 gaps", 1: "1 gap", 999: "999 gaps", 1234567: "1,234,567 gaps", -123: "-123 gaps"} {
		if got := words.Count(n, "gap"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
