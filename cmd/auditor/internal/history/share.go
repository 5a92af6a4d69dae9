package history

import (
	"slices"

	"auditor/report"
)

// Share counts the part of a namespace's [Tally] that has one team and one severity, which is what routes choose by.
type Share struct {
	Team     string          `json:"team,omitempty"`
	Severity report.Severity `json:"severity,omitempty"`
	Open     int             `json:"open,omitempty"`
	New      int             `json:"new,omitempty"`
	Resolved int             `json:"resolved,omitempty"`
	Pruned   int             `json:"pruned,omitempty"`
	Due      int             `json:"due,omitempty"`
}

func (t *Tally) share(team string, severity report.Severity) *Share {
	at := slices.IndexFunc(t.Shares, func(s Share) bool { return s.Team == team && s.Severity == severity })
	if at < 0 {
		at, t.Shares = len(t.Shares), append(t.Shares, Share{Team: team, Severity: severity})
	}
	return &t.Shares[at]
}

// The kinds of sample. Each gives its place in a tally and in a share.
type sampleKind func(*Tally, *Share) (*report.Sample, *int)

func openSample(t *Tally, s *Share) (*report.Sample, *int)     { return &t.Open, &s.Open }
func newSample(t *Tally, s *Share) (*report.Sample, *int)      { return &t.New, &s.New }
func resolvedSample(t *Tally, s *Share) (*report.Sample, *int) { return &t.Resolved, &s.Resolved }
func prunedSample(t *Tally, s *Share) (*report.Sample, *int)   { return &t.Pruned, &s.Pruned }
func dueSample(t *Tally, s *Share) (*report.Sample, *int)      { return &t.Due, &s.Due }

func (kind sampleKind) in(t *Tally) *report.Sample {
	sample, _ := kind(t, &Share{})
	return sample
}

// Only returns the part of a namespace's tally that takes accepts. A deletion is never too slight to count.
func (t *Tally) Only(takes func(team string, severity report.Severity) bool) Tally {
	var part Tally
	for _, kind := range []sampleKind{openSample, newSample, resolvedSample} {
		*kind.in(&part) = t.sampleOf(kind, takes)
	}
	for _, kind := range []sampleKind{prunedSample, dueSample} {
		*kind.in(&part) = t.sampleOf(kind, func(team string, _ report.Severity) bool { return takes(team, report.Error) })
	}
	for _, share := range t.sharesOrGuess() {
		if takes(share.Team, share.Severity) {
			part.count(share.Severity, share.Open)
		}
	}
	return part
}

func (t *Tally) sampleOf(kind sampleKind, takes func(string, report.Severity) bool) (part report.Sample) {
	for _, share := range t.sharesOrGuess() {
		if _, n := kind(t, &share); takes(share.Team, share.Severity) {
			part.Total += *n
		}
	}
	part.Entries = slices.DeleteFunc(slices.Clone(kind.in(t).Entries), func(e report.Entry) bool { return !takes(e.Team, e.Severity) })
	part.Total = max(part.Total, len(part.Entries))
	return part
}

// sharesOrGuess makes up shares for an earlier release's summary, which has the severity of open findings alone.
// Of the rest, a route with a least severity then counts only the examples.
func (t *Tally) sharesOrGuess() []Share {
	if t.Shares != nil {
		return t.Shares
	}
	return []Share{
		{Severity: report.Error, Open: t.Errors}, {Severity: report.Warning, Open: t.Warnings},
		{Severity: report.Info, Open: t.Infos, New: t.New.Total, Resolved: t.Resolved.Total, Pruned: t.Pruned.Total, Due: t.Due.Total},
	}
}
