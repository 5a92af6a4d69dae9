package graph

import (
	"slices"
	"strings"
)

// Token is the hash of a word that may be an object's name. Keeping hashes keeps the text, which may be a secret,
// out of memory; a collision can only make an object look used.
type Token uint32

// maxName is the longest name that Kubernetes allows.
const maxName = 253

// TokenOf hashes a word with FNV-1a.
func TokenOf(word string) Token { return noWord.extend(word) }

const noWord Token = 2166136261

func (t Token) with(c byte) Token { return (t ^ Token(c)) * 16777619 }

func (t Token) extend(text string) Token {
	for i := range len(text) {
		t = t.with(text[i])
	}
	return t
}

// AppendTokens appends every word of text that could be a name. A dotted word also gives its first two parts,
// as in the host name "service.namespace.svc".
func AppendTokens(tokens []Token, text string) []Token {
	if len(text) <= maxName && (strings.Contains(text, ":") || strings.Contains(text, "_")) {
		tokens = append(tokens, TokenOf(text)) // RBAC names may hold any character.
	}
	for end := 0; end < len(text); end++ {
		start, token, classes := end, noWord, byteClass(0)
		for ; end < len(text) && inName[text[end]] != 0; end++ {
			token, classes = token.with(text[end]), classes|inName[text[end]]
		}
		switch {
		case end == start || end-start > maxName:
		case classes&punctuation == 0:
			tokens = append(tokens, token)
		default:
			tokens = appendWord(tokens, text[start:end])
		}
	}
	return tokens
}

// SortTokens sorts the tokens, and returns each once. Hashes are spread evenly, so filing them by their first byte does most of it.
func SortTokens(tokens []Token) []Token {
	const few, shift = 64, 24
	if len(tokens) <= few || slices.IsSorted(tokens) {
		slices.Sort(tokens)
		return slices.Compact(tokens)
	}
	var ends [256]int
	for _, token := range tokens {
		ends[token>>shift]++
	}
	start := 0
	for i, count := range ends {
		ends[i], start = start, start+count
	}
	count := len(tokens)
	tokens = append(tokens, tokens...) // The list is reused, and so soon has the room.
	unsorted := tokens[count:]
	tokens = tokens[:count]
	for _, token := range unsorted {
		tokens[ends[token>>shift]] = token
		ends[token>>shift]++
	}
	start = 0
	for _, end := range ends {
		if end > start+1 {
			slices.Sort(tokens[start:end])
		}
		start = end
	}
	return slices.Compact(tokens)
}

func appendWord(tokens []Token, word string) []Token {
	for word != "" && (word[0] == '.' || word[0] == '-') {
		word = word[1:]
	}
	for word != "" && (word[len(word)-1] == '.' || word[len(word)-1] == '-') {
		word = word[:len(word)-1]
	}
	dot := strings.IndexByte(word, '.')
	if dot < 0 {
		return append(tokens, TokenOf(word))
	}
	first := TokenOf(word[:dot])
	second, _, _ := strings.Cut(word[dot+1:], ".")
	return append(tokens, first.extend(word[dot:]), first, TokenOf(second))
}

type byteClass uint8

const (
	alphanumeric byteClass = 1 << iota
	punctuation
)

// inName has the class of each byte that a name may hold.
var inName = func() (table [256]byteClass) {
	for c := range table {
		if 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' {
			table[c] = alphanumeric
		}
	}
	table['-'], table['.'] = punctuation, punctuation
	return table
}()

// Mentioned reports whether the word is among the object's mentions.
func (o *Object) Mentioned(word string) bool {
	_, found := slices.BinarySearch(o.Mentions, TokenOf(word))
	return found
}
