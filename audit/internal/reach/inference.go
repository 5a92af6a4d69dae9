package reach

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"auditor/audit/internal/graph"
)

// inference holds the indexes behind the [Inferred] edges. docs/design/how-it-works.md lists what is inferred.
type inference struct {
	pickable       func() *pickIndex
	picked         func(pickKey) []*graph.Object
	labelWords     func() *labelWordIndex
	spelledLabels  func(*graph.Object) []*spelledLabel
	meanings       func(*graph.Resource) map[fieldKey]*meaning
	kindsByName    func() map[string][]*graph.Resource
	owners         func() *ownerIndex
	nearlySelected func(namespace string) map[*graph.Object][]*graph.Object
	// groupInUse and controllerAccounts are asked for every suspected operator. Do not change their results.
	groupInUse         func(group string) bool
	controllerAccounts func(*graph.Resource) []string
	grantedKinds       func(accountGroup) int
	unreadPodMakers    func() []*graph.Resource
}

func (s *Survey) prepareInference() {
	s.pickable, s.picked, s.meanings = sync.OnceValue(s.indexPickable), memo(s.matchPick), memo(s.learnFields)
	s.labelWords, s.spelledLabels = sync.OnceValue(s.indexLabelWords), memo(s.findSpelledLabels)
	s.groupInUse, s.controllerAccounts = memo(s.hasPossibleOperator), memo(s.findControllerAccounts)
	s.grantedKinds, s.unreadPodMakers = memo(s.countGrantedKinds), sync.OnceValue(s.findUnreadPodMakers)
	s.owners, s.nearlySelected = sync.OnceValue(s.inferOwners), memo(s.indexNearlySelected)
	s.kindsByName = sync.OnceValue(s.indexKinds)
}

// mayBeInferred reports whether a guess may keep the target alive. It must not hide what has ended, or serves nothing.
func (s *Survey) mayBeInferred(target, by *graph.Object) bool {
	run := s.runOf(by)
	return target != by && (run == nil || run != s.runOf(target)) && s.usedByName(target, by)
}

// sharedLabels counts the labels in which two domains end alike, and one more if they are the same.
func sharedLabels(a, b string) (shared int) {
	x, y := strings.Split(a, "."), strings.Split(b, ".")
	for shared < min(len(x), len(y)) && x[len(x)-1-shared] == y[len(y)-1-shared] {
		shared++
	}
	if a == b {
		shared++
	}
	return shared
}

// related reports whether two API groups, or prefixes of keys, are one project's.
func related(a, b string) bool { return a != "" && sharedLabels(a, b) >= 2 }

// wordsOf splits a name at punctuation and before capitals, and gives the parts in lower case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i, c := range name {
		if i > 0 && unicode.IsUpper(c) &&
			(unicode.IsLower(rune(name[i-1])) || i+1 < len(name) && unicode.IsLower(rune(name[i+1]))) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// namesKind reports whether the text has the kind's name, or the last word of that, as "repo-name" has GitRepo's.
func namesKind(text string, r *graph.Resource) bool {
	kind, words := wordsOf(r.Kind), wordsOf(text)
	return len(kind) > 0 && (slices.Contains(words, kind[len(kind)-1]) || slices.Contains(words, strings.ToLower(r.Kind)))
}

// keyTies reports whether a label's key speaks of the kind, by its words or by its prefix.
func keyTies(key string, r *graph.Resource) bool {
	prefix, _, prefixed := strings.Cut(key, "/")
	return namesKind(key, r) || prefixed && related(prefix, r.Group)
}
