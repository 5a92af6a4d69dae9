package graph

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"
)

// Selector matches labels. Kubernetes' own labels.Selector is one.
type Selector interface {
	Matches(labels.Labels) bool
	Empty() bool
	Requirements() (labels.Requirements, bool)
	String() string
}

// Equalities is the commonest selector, matchLabels alone, in no more memory than the labels that it shares.
type Equalities Pairs

// Matches reports whether every pair is among the labels.
func (e Equalities) Matches(l labels.Labels) bool {
	for _, pair := range e {
		if value, found := l.Lookup(pair.Key); !found || value != pair.Value {
			return false
		}
	}
	return true
}

// Empty reports whether it matches everything.
func (e Equalities) Empty() bool { return len(e) == 0 }

// Requirements converts it to the general form.
func (e Equalities) Requirements() (labels.Requirements, bool) {
	return labels.SelectorFromValidatedSet(Pairs(e).Map()).Requirements()
}

func (e Equalities) String() string {
	terms := make([]string, len(e))
	for i, pair := range e {
		terms[i] = pair.Key + "=" + pair.Value
	}
	return strings.Join(terms, ",")
}
