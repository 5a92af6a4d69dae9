package glob

import (
	"math/rand/v2"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"shop", "shop", true},
		{"shop", "shop-eu", false},
		{"shop-*", "shop-", true},
		{"shop-*", "workshop-eu", false},
		{"a*a", "a", false},
		{"*.io*", "acme.io/team", true},
		{"acme.io?team", "acme.io/team", true},
		{"[a-c]*", "billing", true},
		{"[!k]*", "shop", true},
		{"[!k]*", "kube-system", false},
		{"[^k]*", "kube-system", false},
		{`a\*`, "a*", true},
		{`a\*`, "ab", false},
		{"[", "[", false},
	} {
		if got := Match(c.pattern, c.name); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}

func TestValid(t *testing.T) {
	for pattern, want := range map[string]bool{"": true, "a*[!b]?": true, "a*[": false, "[]": false, "[!]": false, `a\`: false} {
		if got := Valid(pattern); got != want {
			t.Errorf("Valid(%q) = %v", pattern, got)
		}
	}
}

func TestTheQuickWayAgreesWithTheFullOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func(alphabet string) string {
		out := make([]byte, random.IntN(7))
		for i := range out {
			out[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(out)
	}
	for range 20_000 {
		pattern, name := text("ab/**"), text("ab/")
		if want, err := matchAnySyntax(pattern, name); err != nil || matchStars(pattern, name) != want {
			t.Fatalf("%q against %q: want %v (%v)", pattern, name, want, err)
		}
	}
}
