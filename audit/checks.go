package audit

import "auditor/audit/internal/check"

// Check documents one check.
type Check struct {
	Name string `json:"name"`
	// Finds says in a sentence what it reports, and Spares what it deliberately does not.
	Finds   string   `json:"finds"`
	Spares  string   `json:"spares"`
	Reasons []Reason `json:"reasons"`
}

// Reason documents one of the codes that a check gives its findings.
type Reason struct {
	Code    string `json:"code"`
	Meaning string `json:"meaning"`
}

// Checks lists every check.
func Checks() []Check { return describe(check.Builtin()) }

func describe(all []*check.Check) []Check {
	checks := make([]Check, len(all))
	for i, c := range all {
		checks[i] = Check{Name: c.Name, Finds: c.Doc, Spares: c.Spares}
		for _, reason := range c.Reasons {
			checks[i].Reasons = append(checks[i].Reasons, Reason{reason.Code, reason.Doc})
		}
	}
	return checks
}
