package policy

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"
)

func matcherOf(t *testing.T, n int, rule func(i int) AllowRule) *Matcher {
	t.Helper()
	var p Policy
	for i := range n {
		p.Allow = append(p.Allow, rule(i))
		p.Allow[i].Reason = "needed"
	}
	m, err := NewMatcher(p, []string{"unused"}, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTheIndexMissesNoAllowRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	globs := func() (patterns []string) {
		for range random.IntN(3) {
			patterns = append(patterns, pick(
				"a", "ab", "abc", "a*", "*b", "a?", "[ab]b", "ab*c", "b", "*bc", "a*b", "?b", "*[bc]", "*b*", "*a*c*", "?b?", "*ab*", "*[ab]c*", "*",
			))
		}
		return patterns
	}
	m := matcherOf(t, 300, func(int) AllowRule {
		return AllowRule{Checks: []string{"unused"}, Namespaces: globs(), Names: globs(),
			Selector: pick("", "k=a", "k=", "k in (ab,b)", "k!=a", "k", "!k", "k notin (a)")}
	})
	for range 300 {
		s := Subject{Check: "unused", Namespace: pick("", "a", "ab", "abc", "bb"), Name: pick("a", "ab", "abc", "b")}
		if random.IntN(4) > 0 {
			s.Labels = labels.Set{pick("k", "other"): pick("", "a", "ab", "b")}
		}
		candidates := m.allowIndex.candidates(s)
		for i := range m.allow {
			if m.allow[i].matches(s) && !slices.Contains(candidates, i) || !slices.IsSorted(candidates) {
				t.Fatalf("%+v matches %+v, but its candidates are %v", m.policy.Allow[i], s, candidates)
			}
		}
	}
}

func TestFewOfManyAllowRulesAreTried(t *testing.T) {
	m := matcherOf(t, 3000, func(i int) AllowRule {
		return []AllowRule{
			{Namespaces: []string{fmt.Sprintf("team-%d-*", i)}},
			{Namespaces: []string{"team-3-prod"}, Names: []string{fmt.Sprintf("c%d.", i)}},
			{Selector: fmt.Sprintf("team=t%d-x", i)},
		}[i%3]
	})
	if tried := m.allowIndex.candidates(Subject{Namespace: "team-3-prod", Name: "c4.", Labels: labels.Set{"team": "t5-x"}}); len(tried) > 5 {
		t.Errorf("%d rules are tried", len(tried))
	}
}

func TestAllowRulesAreFoundByAnyLiteralPart(t *testing.T) {
	m := matcherOf(t, 3000, func(i int) AllowRule {
		keep := fmt.Sprint("*-keep", i, "-x")
		return AllowRule{Names: [][]string{{keep}, {"app" + keep}, {keep, fmt.Sprintf("old%d-*", i)}, {keep + "*"}, {"app" + keep + "*"}}[i%5]}
	})
	for i := 30; i < 35; i++ {
		if tried := m.allowIndex.candidates(Subject{Name: fmt.Sprint("app-keep", i, "-x")}); len(tried) > 2 || !slices.Contains(tried, i) {
			t.Errorf("%d rules are tried for rule %d", len(tried), i)
		}
	}
}

func TestAllowRulesStopSoonAfterTheRun(t *testing.T) {
	m := matcherOf(t, 1000, func(i int) AllowRule { return AllowRule{Names: []string{fmt.Sprint("*[^0-9]", i, "*")}} })
	ctx, cancel := context.WithCancel(t.Context())
	m.StopWith(ctx)
	cancel()
	if live, _ := m.Allow(Subject{Name: "a-7"}); live == nil || m.Err() != nil {
		t.Fatalf("a little work must still be done: %v, %v", live, m.Err())
	}
	for range maxLateTries / 1000 {
		m.Covering(Subject{Name: "a-0"})
	}
	live, matched := m.Allow(Subject{Name: "other"})
	if live != nil || matched == nil || m.Covering(Subject{Name: "other"}) == nil || !errors.Is(m.Err(), context.Canceled) {
		t.Errorf("a finding must not be allowed, nor its object pruned: %v, %v, %v", live, matched, m.Err())
	}
}
