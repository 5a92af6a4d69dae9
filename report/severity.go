package report

// Severity says how urgent a finding is.
type Severity string

// The severities, from least to most urgent.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Rank is 1 for [Info], 2 for [Warning], 3 for [Error], and 0 for anything else.
func (s Severity) Rank() int {
	switch s {
	case Info:
		return 1
	case Warning:
		return 2
	case Error:
		return 3
	}
	return 0
}
