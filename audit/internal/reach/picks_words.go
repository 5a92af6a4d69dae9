package reach

import (
	"slices"
	"strings"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
)

// labelWordIndex finds the labels of pickable objects by the last word of the key, the namespace, and the last word of the value.
type labelWordIndex struct {
	byKey map[graph.Token]map[string]map[graph.Token][]*spelledLabel
	keys  sieve
}

type spelledLabel struct {
	via     string
	words   []graph.Token
	bearers []*graph.Object
}

// labelWords splits a key or a value where an object's mentions are split.
func labelWords(text string) (words []graph.Token) {
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '/' || c == '_' }) {
		words = append(words, graph.TokenOf(word))
	}
	return words
}

func (s *Survey) indexLabelWords() *labelWordIndex {
	type placedLabel struct {
		graph.Pair
		namespace string
	}
	x := &labelWordIndex{byKey: map[graph.Token]map[string]map[graph.Token][]*spelledLabel{}}
	known, common := map[placedLabel]*spelledLabel{}, memo(isCommon)
	for _, pickable := range pickableKinds {
		for o := range s.seen.Each(pickable.kind) {
			for _, label := range when(!deployer.IsRecord(o), o.Labels) {
				if common(label.Key) {
					continue
				}
				placed := placedLabel{label, o.Namespace}
				if known[placed] == nil {
					known[placed] = x.add(label, o.Namespace)
				}
				known[placed].bearers = append(known[placed].bearers, o)
			}
		}
	}
	return x
}

func (x *labelWordIndex) add(label graph.Pair, namespace string) *spelledLabel {
	keyWords := labelWords(label.Key)
	spelled := &spelledLabel{via: "mentions the key and value of its label " +
		label.Key, words: slices.Concat(keyWords, labelWords(label.Value))}
	if len(keyWords) == 0 {
		return spelled
	}
	key, value := keyWords[len(keyWords)-1], spelled.words[len(spelled.words)-1]
	if x.byKey[key] == nil {
		x.keys.add(key)
		x.byKey[key] = map[string]map[graph.Token][]*spelledLabel{}
	}
	if x.byKey[key][namespace] == nil {
		x.byKey[key][namespace] = map[graph.Token][]*spelledLabel{}
	}
	x.byKey[key][namespace][value] = append(x.byKey[key][namespace][value], spelled)
	return spelled
}

// findSpelledLabels returns the labels nearby whose key and value are both among the object's words.
// It catches the selectors whose syntax is not known.
func (s *Survey) findSpelledLabels(o *graph.Object) (found []*spelledLabel) {
	var nearby []string
	lacks := func(word graph.Token) bool {
		_, has := slices.BinarySearch(o.Mentions, word)
		return !has
	}
	x := s.labelWords()
	for _, key := range x.keys.sift(o.Mentions) {
		byNamespace := x.byKey[key]
		if byNamespace == nil {
			continue
		}
		if nearby == nil {
			nearby = s.namespacesNear(o)
		}
		for _, namespace := range nearby {
			byValue := byNamespace[namespace]
			for _, value := range when(byValue != nil, o.Mentions) {
				for _, label := range byValue[value] {
					if !slices.ContainsFunc(label.words, lacks) {
						found = append(found, label)
					}
				}
			}
		}
	}
	return found
}
