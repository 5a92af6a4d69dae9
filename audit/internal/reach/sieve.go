package reach

import "auditor/audit/internal/graph"

const sieveBits = 1 << 20

// sieve is a quick first test of whether an index has a word. Most words are in none, and end there.
type sieve [sieveBits / 64]uint64

func (s *sieve) add(word graph.Token) { s[word%sieveBits/64] |= 1 << (word % 64) }

func (s *sieve) mayHave(word graph.Token) bool { return s[word%sieveBits/64]&(1<<(word%64)) != 0 }

// sift returns the words that the index may have, in their order.
func (s *sieve) sift(words []graph.Token) (kept []graph.Token) {
	for _, word := range words {
		if s.mayHave(word) {
			kept = append(kept, word)
		}
	}
	return kept
}
