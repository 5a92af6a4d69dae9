package graph

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/report"
)

// Round is one round of questions about a snapshot, and what those left open.
type Round struct{ *Asker }

// NewRound begins a round of questions.
func NewRound(s *Snapshot) Round {
	return Round{&Asker{
		Seen: s, wants: map[Want]bool{}, blind: map[report.Gap]bool{}, seesAll: map[bool]Answer{}, bodies: map[Want]bool{},
		workloads: map[namespaceRound]bool{},
	}}
}

// Wants returns what should be read before the questions are asked again, and whether discovery should be repeated.
func (a Round) Wants() (lists []Want, discovery bool) {
	return slices.Collect(maps.Keys(a.wants)), a.rediscover
}

// GiveUp makes a gap of whatever is still wanted, since some verdict hangs on it.
func (a Round) GiveUp() {
	const cause = "it kept changing while it was read"
	for want := range a.wants {
		a.blind[report.Gap{Resource: want.Resource.Name(), Cause: cause}] = true
	}
	if a.rediscover {
		a.blind[report.Gap{Resource: "*", Cause: cause}] = true
	}
}

// Gaps returns whatever could not be read, and whatever was out of sight that a question hung on.
func (a Round) Gaps() []report.Gap {
	gaps := slices.AppendSeq(slices.Clone(a.Seen.Dump.Gaps), maps.Keys(a.blind))
	for group, cause := range a.Seen.undiscovered {
		gaps = append(gaps, report.Gap{Resource: schema.GroupResource{Group: group, Resource: "*"}.String(), Cause: cause})
	}
	for _, r := range a.Seen.resources {
		for namespace, failure := range r.failures {
			if !failure.Quiet {
				gaps = append(gaps, report.Gap{Resource: r.Name(), Namespace: namespace, Cause: failure.Cause})
			}
		}
	}
	slices.SortFunc(gaps, func(x, y report.Gap) int {
		return cmp.Or(cmp.Compare(x.Resource, y.Resource), cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Cause, y.Cause))
	})
	return gaps
}
