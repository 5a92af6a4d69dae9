package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"auditor/report"
)

// filter holds the flags that narrow what is printed. What is stored, announced, pruned and counted by --fail-on stays whole.
type filter struct {
	minSeverity   string
	teams, causes []string
}

func (f *filter) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.causes, "cause", nil, "print only the cause with this `ID`, in full")
	flags.StringSliceVar(&f.teams, "team", nil, "print only the findings of this `team`, as the config's teamKeys name it")
	flags.StringVar(&f.minSeverity, "min-severity", "", "print only findings of this `severity` or above: info, warning or error")
	completeWith(cmd, "min-severity", "info", "warning", "error")
}

func (f *filter) validate(s *settings) error {
	if f.minSeverity != "" && report.Severity(f.minSeverity).Rank() == 0 {
		return s.blame("min-severity", fmt.Errorf("%q is not info, warning or error", f.minSeverity))
	}
	if len(f.teams) > 0 && len(s.file.TeamKeys) == 0 {
		return s.blame("team", errors.New("no finding has a team until the config file has teamKeys, as in `teamKeys: [team]`"))
	}
	return nil
}

func (f *filter) print(cmd *cobra.Command, r *report.Report, format report.Format) error {
	for _, id := range f.causes {
		if !slices.ContainsFunc(r.Causes, func(c report.Cause) bool { return c.ID == id }) {
			cmd.PrintErrf("This run has no cause %q: it may be mended, or out of the run's scope.\n", id)
		}
	}
	if format == report.Table && len(f.causes) > 0 {
		format = report.Wide
	}
	shown := r.Filtered(report.Filter{MinSeverity: report.Severity(f.minSeverity), Teams: f.teams, Causes: f.causes})
	return report.Write(cmd.OutOrStdout(), shown, format, displayOptions(cmd.OutOrStdout()))
}
