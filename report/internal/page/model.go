package page

import "time"

// Page is a report, ordered and worded for display. Its text may come straight from a cluster.
type Page struct {
	Run Run
	// Verdict is the report in a sentence; SetAside and PruneTally are counts in words.
	Verdict, SetAside, PruneTally string
	Totals                        Point
	// Each list of findings is worst first.
	Open, Allowed, Unverified, Resolved []Finding
	Gaps                                []Gap
	Notices                             []Notice
	Actions                             []Action
	Trend                               []Point
}

// Run describes the audit.
type Run struct {
	ID, Cluster, Trigger, Previous string
	StartedAt                      time.Time
	Objects                        int
	Checks, Namespaces             []string
	DryRun                         bool
}

// Finding is one entry of the searchable list.
type Finding struct {
	ID, Check, Reason, Severity, Status    string
	APIVersion, Kind, Path, Namespace, UID string
	Message, Collector, Remedy, Command    string
	FirstSeen                              string
	// Allowed is the reason, on an allowed finding only.
	Allowed           string
	Evidence, Related []string
	Chain             []Owner
}

// Owner is one node of an ownership chain, which is listed depth first from depth 1.
type Owner struct {
	Depth                      int
	Kind, Path, State, Remarks string
}

// Gap is something that could not be checked.
type Gap struct {
	Subject, Cause string
	Accepted       bool
}

// Notice is a remark on the whole run.
type Notice struct {
	Code, Message string
}

// Action is what a prune does with one object. Finding is the ID of its finding.
type Action struct {
	Stage, Object, Reason, Due, Finding string
}

// Point is one run's counts.
type Point struct {
	At                            time.Time
	Errors, Warnings, Infos, Gaps int
}

// Total counts the findings of every severity.
func (p Point) Total() int { return p.Errors + p.Warnings + p.Infos }
