package report

// Changes is what a channel has not yet been told about a cluster.
type Changes struct {
	// New and Resolved leave out allowed findings, and are sorted worst first.
	New      []Finding
	Resolved []Finding
	// NewGaps and ClosedGaps leave out accepted gaps.
	NewGaps    []Gap
	ClosedGaps []Gap
	// Actions holds deletions that were made or failed, and objects that have newly been given a due date.
	Actions []Action
}

// Empty reports whether there is nothing to tell.
func (c Changes) Empty() bool {
	return len(c.New)+len(c.Resolved)+len(c.NewGaps)+len(c.ClosedGaps)+len(c.Actions) == 0
}
