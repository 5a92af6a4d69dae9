package cases

import (
	"fmt"
	"slices"
	"strings"

	"auditor/report"
)

// Options says what the graded run was asked to do.
type Options struct {
	// Checks lists the checks that ran; empty means all.
	Checks []string
	// NoPlan is set if the run planned no prune.
	NoPlan bool
}

// Args is the auditor's command line for the report that [Grade] expects.
func (o Options) Args() []string {
	args := []string{"run", "--dry-run", "-o", "json", "--min-age", "0", "--stuck-after", "0"}
	if len(o.Checks) > 0 {
		args = append(args, "--checks", strings.Join(o.Checks, ","))
	}
	if !o.NoPlan {
		args = append(args, "--prune", "--prune-after", "0")
	}
	return args
}

// Class is a way of being wrong.
type Class string

// The classes of fault.
const (
	Missed        Class = "missed"
	FalseFinding  Class = "false finding"
	WrongDeletion Class = "wrong deletion"
	NotPruned     Class = "not pruned"
	Misexplained  Class = "misexplained"
)

// Fault is a contradiction between a report and a verdict.
type Fault struct {
	Case   string
	Want   Want
	Class  Class
	Detail string
}

func (f Fault) String() string {
	if f.Class == Misexplained {
		return fmt.Sprintf("%s: %s: %s", f.Case, f.Class, f.Detail)
	}
	return fmt.Sprintf("%s: %s %s %s: %s: %s", f.Case, f.Want.Verdict, f.Want.Kind, f.Want.Path, f.Class, f.Detail)
}

// Result is a report's grade.
type Result struct {
	// Wanted counts the verdicts that call for a finding.
	Wanted int
	Faults []Fault
}

// String is a line for each fault, and one of totals.
func (r Result) String() string {
	var text strings.Builder
	count := map[Class]int{}
	for _, fault := range r.Faults {
		count[fault.Class]++
		fmt.Fprintln(&text, fault)
	}
	fmt.Fprintf(&text, "found %d of %d; false findings %d; wrong deletions %d; not pruned %d; misexplained %d",
		r.Wanted-count[Missed], r.Wanted, count[FalseFinding], count[WrongDeletion], count[NotPruned], count[Misexplained])
	return text.String()
}

// Grade compares a report with the cases' verdicts. Allowed findings count as absent.
func Grade(cases []Case, r *report.Report, options Options) Result {
	var result Result
	for _, c := range cases {
		for _, explanation := range c.Explanations {
			if len(options.Checks) == 0 && !explanation.metBy(r) { // A narrowed run knows only a part of each cause.
				result.Faults = append(result.Faults, Fault{Case: c.Name, Class: Misexplained, Detail: explanation.Line})
			}
		}
		for _, want := range c.Wants {
			fault := func(class Class, detail string) {
				result.Faults = append(result.Faults, Fault{c.Name, want, class, detail})
			}
			pruned := want.forbid(r, fault)
			if len(want.Checks) == 0 || !options.ranAll(want.Checks) {
				continue
			}
			result.Wanted++
			if !slices.ContainsFunc(r.Findings, want.metBy) {
				fault(Missed, strings.Join(want.Checks, "|"))
			} else if want.Verdict == Prune && !options.NoPlan && !pruned {
				fault(NotPruned, "absent from the plan")
			}
		}
	}
	return result
}

func (o Options) ranAll(checks []string) bool {
	left := func(check string) bool { return !slices.Contains(o.Checks, check) }
	return len(o.Checks) == 0 || !slices.ContainsFunc(checks, left)
}

// forbid reports what the verdict rules out, and returns whether a prune takes the object.
func (w Want) forbid(r *report.Report, fault func(Class, string)) (pruned bool) {
	for _, action := range r.Actions {
		if action.Outcome == report.Skipped || !w.Names(action.Object) {
			continue
		}
		pruned = pruned || action.Outcome != report.Failed
		if w.Verdict != Prune {
			fault(WrongDeletion, action.Object.String())
		}
	}
	for _, finding := range r.Findings {
		if w.Verdict == Ignore && finding.Allowed == nil && w.Names(finding.Object) {
			fault(FalseFinding, fmt.Sprintf("%s by %s: %s", finding.Object, finding.Check, finding.Message))
		}
	}
	return pruned
}

func (w Want) metBy(finding report.Finding) bool {
	return finding.Allowed == nil && slices.Contains(w.Checks, finding.Check) &&
		(w.Names(finding.Object) || slices.ContainsFunc(finding.Related, w.Names))
}
