package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"auditor/report"
)

type diffOptions struct {
	settings settings
	output   string
	failOn   failOn
}

func newDiff() *cobra.Command {
	o := &diffOptions{}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two reports",
		Long: `Print the report NEW with its findings marked new or ongoing, and with the findings of OLD that are resolved.
Each is a file from "auditor run -o json", or - for standard input. It contacts no cluster.
It exits 3 if NEW could not read something that acceptGaps does not list, and otherwise 4 for a new finding at --fail-on or above.`,
		Example: `  auditor diff before.json after.json --fail-on warning -o markdown`,
		RunE:    o.run,
	}
	cmd.Flags().StringVarP(&o.output, "output", "o", "table", "table, wide, json, yaml, html, csv, junit or markdown")
	completeWith(cmd, "output", "table", "wide", "json", "yaml", "html", "csv", "junit", "markdown")
	o.failOn.addFlag(cmd, "a new finding")
	return cmd
}

func (o *diffOptions) run(cmd *cobra.Command, args []string) error {
	if len(args) != 2 || args[0] == "-" && args[1] == "-" {
		return errors.New("name two reports, the older first: auditor diff OLD NEW")
	}
	if err := cmp.Or(o.settings.load(cmd), o.failOn.validate(&o.settings)); err != nil {
		return err
	}
	format, err := report.ParseFormat(o.output)
	if err != nil {
		return o.settings.blame("output", err)
	}
	older, olderErr := readReport(args[0], cmd.InOrStdin())
	newer, newerErr := readReport(args[1], cmd.InOrStdin())
	if err := errors.Join(olderErr, newerErr); err != nil {
		return err
	}
	if before, after := partShown(older), partShown(newer); before != after || before == unknownPart {
		return fmt.Errorf("%s has %s, but %s has %s: write both with the same --cause, --team and --min-severity",
			args[0], before, args[1], after)
	}
	if err := o.checkGate(newer); err != nil {
		return err
	}
	newer.CompareWith(older, seenToBeGone(older, newer))
	news := onlyNews(older, newer)
	if format == report.JUnit || format == report.Markdown { // These two are a gate's verdict, and must agree with its exit code.
		newer = news
	}
	if err := printReport(cmd.Context(), cmd.OutOrStdout(), newer, format); err != nil {
		return err
	}
	return o.failOn.exit(news)
}

// checkGate keeps --fail-on from passing a report that could not have failed it.
func (o *diffOptions) checkGate(newer *report.Report) error {
	switch {
	case !o.failOn.isSet():
	case newer.Filter != nil && newer.Filter.MinSeverity.Rank() > report.Severity(o.failOn).Rank():
		return fmt.Errorf("--fail-on %s needs reports that --min-severity %s has not narrowed", o.failOn, newer.Filter.MinSeverity)
	case newer.Run.NothingJudged != "" && newer.Point().Gaps == 0:
		newer.Gaps = append(newer.Gaps, report.Gap{Resource: "*", Cause: newer.Run.NothingJudged})
	}
	return nil
}

// unknownPart is for a filtered report of an earlier release, which did not record its filter.
const unknownPart = "findings that were filtered in an unknown way"

// partShown says which findings a report was narrowed to. What it leaves out must not pass for resolved, or for absent.
func partShown(r *report.Report) string {
	if r.Filter != nil {
		return "only findings " + r.Filter.String()
	}
	if slices.ContainsFunc(r.Notices, func(n report.Notice) bool { return n.Code == "filtered" }) {
		return unknownPart
	}
	return "all findings"
}

// onlyNews is a copy of newer in which what stood before is set aside, as is what its own baseline had.
func onlyNews(older, newer *report.Report) *report.Report {
	news := *newer
	news.Findings, news.Notices = slices.Clone(newer.Findings), slices.Clone(newer.Notices)
	news.ApplyBaseline(older)
	for i := range news.Findings {
		news.Findings[i].Baselined = news.Findings[i].Baselined || newer.Findings[i].Baselined
	}
	return &news
}

// seenToBeGone judges from two reports alone whether the newer would have shown a finding that it lacks.
func seenToBeGone(older, newer *report.Report) func(report.Finding) bool {
	settled := map[string]bool{}
	for _, f := range slices.Concat(newer.Resolved, newer.Unverified) {
		settled[f.ID] = f.Status == report.Resolved
	}
	run := newer.Run
	return func(f report.Finding) bool {
		if resolved, known := settled[f.ID]; known {
			return resolved
		}
		// A gap that the older run had too did not keep it from making the finding.
		hides := func(gap report.Gap) bool {
			sameGap := func(old report.Gap) bool { return old.Resource == gap.Resource && old.Namespace == gap.Namespace }
			nearby := gap.Namespace == "" || f.Object.Namespace == "" || gap.Namespace == f.Object.Namespace
			return nearby && (f.Status == report.Unverified || !slices.ContainsFunc(older.Gaps, sameGap))
		}
		inScope := len(run.Namespaces) == 0 || slices.Contains(run.Namespaces, f.Object.Home())
		mayBeYoung := run.TooYoung > 0 && !f.FirstSeen.Before(run.YoungSince)
		return slices.Contains(run.Checks, f.Check) && inScope && !mayBeYoung && !slices.ContainsFunc(newer.Gaps, hides)
	}
}
