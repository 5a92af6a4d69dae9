package cases

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"auditor/report"
)

// Explanation is a `says`, `never says` or `one cause` line.
type Explanation struct {
	Line string
	// Subjects name objects. Only `one cause` has several, and no Words.
	Subjects []Want
	Words    string
	Never    bool
}

func (c *Case) explanation(line string) error {
	key, text, _ := strings.Cut(line, ": ")
	e := Explanation{Line: strings.TrimPrefix(line, "# "), Never: key == "# never says"}
	switch key {
	case "# says", "# never says":
		if text, e.Words, _ = strings.Cut(text, ": "); e.Words == "" {
			return fmt.Errorf("%q gives no words", line)
		}
	case "# one cause":
	default:
		return nil
	}
	for subject := range strings.SplitSeq(text, ", ") {
		parts := strings.Fields(subject)
		if len(parts) != 2 {
			return fmt.Errorf("%q is not like Kind ns/name", subject)
		}
		e.Subjects = append(e.Subjects, Want{Kind: parts[0], Path: parts[1]})
	}
	c.Explanations = append(c.Explanations, e)
	return nil
}

func (e Explanation) metBy(r *report.Report) bool {
	if e.Words == "" {
		return slices.ContainsFunc(r.Causes, func(cause report.Cause) bool {
			return !slices.ContainsFunc(e.Subjects, func(subject Want) bool {
				return !slices.ContainsFunc(subject.findings(r), func(f report.Finding) bool { return f.Cause == cause.ID })
			})
		})
	}
	var told report.Report
	for _, finding := range e.Subjects[0].findings(r) {
		told.Findings = append(told.Findings, finding)
		if i := slices.IndexFunc(r.Causes, func(cause report.Cause) bool { return cause.ID == finding.Cause }); i >= 0 {
			told.Causes = append(told.Causes, r.Causes[i])
		}
	}
	// Both always encode. The words are encoded too, so that they may hold quotes.
	text, _ := json.Marshal([]any{told.Findings, told.Causes})
	words, _ := json.Marshal(e.Words)
	return strings.Contains(string(text), string(words[1:len(words)-1])) != e.Never
}

// findings returns those on the objects that the verdict is about, unless they are allowed.
func (w Want) findings(r *report.Report) []report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Allowed != nil || !w.Names(f.Object) })
}
