package report

import "time"

// Digest sums up a period, for one cluster or a fleet.
type Digest struct {
	SchemaVersion int       `json:"schemaVersion"`
	From          time.Time `json:"from"`
	To            time.Time `json:"to"`
	// Audience names the route that the digest was narrowed to; it is empty for the whole.
	Audience string          `json:"audience,omitempty"`
	Clusters []ClusterStatus `json:"clusters"`
	// Causes holds the top ones of the clusters' latest runs. A route's digest has none, as they may name other teams' objects.
	Causes   []CauseBrief `json:"causes,omitempty"`
	New      Sample       `json:"new"`
	Resolved Sample       `json:"resolved"`
	Pruned   Sample       `json:"pruned"`
	// Due holds what a later prune will delete, soonest first.
	Due    Sample `json:"due"`
	Oldest Sample `json:"oldest"`
	// Trend has a point for each day with a run, summed over the clusters.
	Trend    []Point          `json:"trend"`
	Noisiest []NamespaceCount `json:"noisiest"`
}

// ClusterStatus is a cluster as of its latest run.
type ClusterStatus struct {
	Name string `json:"name"`
	// Silent is set when the cluster has no recent run, so that its state is unknown.
	Silent bool `json:"silent"`
	// Failure is the error of its latest attempt, if that failed.
	Failure string `json:"failure,omitempty"`
	// Runs counts its runs in the period.
	Runs int `json:"runs"`
	// Latest is zero if the cluster has never reported.
	Latest Point `json:"latest"`
	// Holds is what its leftovers hold. A route's digest leaves it out.
	Holds Holds `json:"holds,omitzero"`
	Gaps  []Gap `json:"gaps,omitempty"`
	// Expiring holds the allowlist rules that have expired or soon will.
	Expiring []Expiry `json:"expiring,omitempty"`
}

// Alarm reports whether the digest must not be read as a clean period: some cluster, or every one, is missing.
func (d *Digest) Alarm() bool {
	for i := range d.Clusters {
		if d.Clusters[i].Silent {
			return true
		}
	}
	return len(d.Clusters) == 0
}

// Holds adds up what the clusters' leftovers hold.
func (d *Digest) Holds() (total Holds) {
	for i := range d.Clusters {
		total = total.Plus(d.Clusters[i].Holds)
	}
	return total
}

// CauseBrief is a cause in brief.
type CauseBrief struct {
	Cluster  string   `json:"cluster"`
	ID       string   `json:"id"`
	Summary  string   `json:"summary"`
	Severity Severity `json:"severity"`
	Findings int      `json:"findings"`
	Holds    Holds    `json:"holds,omitzero"`
}

// Sample is a count, and the first few of what was counted.
type Sample struct {
	Total   int     `json:"total"`
	Entries []Entry `json:"entries"`
}

// Entry is a finding in brief.
type Entry struct {
	Cluster  string   `json:"cluster"`
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	Object   Object   `json:"object"`
	Team     string   `json:"team,omitempty"`
	// Cause is set if its cause has many findings, and Alike counts the others that the entry stands for.
	Cause string `json:"cause,omitempty"`
	Alike int    `json:"alike,omitempty"`
	// At is when it was first seen, resolved or pruned, or when it is due.
	At time.Time `json:"at"`
}

// NamespaceCount is the number of open findings in a namespace; the empty name stands for cluster scope.
type NamespaceCount struct {
	Cluster   string `json:"cluster"`
	Namespace string `json:"namespace"`
	Findings  int    `json:"findings"`
}
