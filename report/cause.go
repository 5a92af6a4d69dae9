package report

// Cause is one thing to mend, with the findings that follow from it.
type Cause struct {
	// ID depends on what the cause is, and not on how many findings it has.
	ID      string `json:"id"`
	Summary string `json:"summary"`
	// Severity is that of its worst finding.
	Severity Severity `json:"severity"`
	// Findings holds the IDs of its findings, worst first.
	Findings []string `json:"findings"`
	// Team is the one that most of its findings have.
	Team  string `json:"team,omitempty"`
	Holds Holds  `json:"holds"`
	// Steps mend it, if they are taken in order.
	Steps []Step `json:"steps"`
}

// Holds is what leftovers keep allocated.
type Holds struct {
	StorageBytes  int64 `json:"storageBytes"`
	LoadBalancers int   `json:"loadBalancers"`
	// MonthlyCost is in the currency of the config's prices, and 0 without them.
	MonthlyCost float64 `json:"monthlyCost,omitempty"`
}

// Step is one thing to do about a cause. Command is quoted for a POSIX shell, and empty if no command will do.
type Step struct {
	Summary string `json:"summary"`
	Command string `json:"command"`
}

// Open reports whether the finding counts: it is neither allowed nor baselined.
func (f *Finding) Open() bool { return f.Allowed == nil && !f.Baselined }
