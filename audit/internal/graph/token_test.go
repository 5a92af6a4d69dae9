package graph

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEveryWordThatMayBeANameGivesItsToken(t *testing.T) {
	for text, words := range map[string][]string{
		"--config=/etc/App2 x":                 {"config", "etc", "App2", "x"},
		"web-1, db.shop.svc.":                  {"web-1", "db.shop.svc", "db", "shop"},
		"system:node":                          {"system:node", "system", "node"},
		strings.Repeat("a", maxName+1) + " é ": nil,
	} {
		var want []Token
		for _, word := range words {
			want = append(want, TokenOf(word))
		}
		if got := AppendTokens(nil, text); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want those of %q", text, got, words)
		}
	}
}

func TestTokensAreSortedAndDistinct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		tokens, mask := make([]Token, random.IntN(600), 600+random.IntN(2)*600), random.Uint32()|random.Uint32()>>random.IntN(32)
		for i := range tokens {
			tokens[i] = Token(random.Uint32() & mask)
		}
		want := slices.Compact(slices.Sorted(slices.Values(tokens)))
		if got := SortTokens(tokens); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
