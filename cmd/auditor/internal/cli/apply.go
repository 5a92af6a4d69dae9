package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/cmd/auditor/internal/history"
	"auditor/report"
)

type applyOptions struct {
	pipeline
	output string
	yes    bool
}

func newApply() *cobra.Command {
	o := &applyOptions{}
	cmd := &cobra.Command{
		Use:   "apply PLAN",
		Short: "Back up and delete what a reviewed plan lists",
		Long: `Audit the cluster again, then back up and delete the plan's objects.
An object is skipped if it has changed since the plan was made, or fails a safety check.
Because you reviewed the plan, --min-age, --prune-after and --prune-max do not apply.
Applying a plan twice is harmless. PLAN is a file from "auditor plan", or - for standard input.
It exits 1 if anything failed, and 3 if something could not be read and acceptGaps does not list it.`,
		Example: `  auditor apply plan.yaml --dry-run
  auditor apply plan.yaml --store s3://audits/prod`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&o.yes, "yes", "y", false, "delete without asking")
	flags.StringVarP(&o.output, "output", "o", "table", "the report's `format`, as for run")
	o.addFlags(cmd)
	new(filter).addFlags(cmd)
	hide(cmd, "prune", "prune-after", "prune-max", "min-age")
	hide(cmd, filterFlags...)
	return cmd
}

func (o *applyOptions) run(cmd *cobra.Command, args []string) error {
	if args = o.auditLog.takeFiles(cmd, args, 1); len(args) != 1 {
		return errors.New("name one plan file, as written by: auditor plan > plan.yaml")
	}
	if err := o.load(cmd); err != nil {
		return err
	}
	if err := cmp.Or(o.refuseIgnored(cmd), o.auditLog.settle(cmd, &o.settings, &o.audit, args...)); err != nil {
		return err
	}
	format, err := report.ParseFormat(o.output)
	if err != nil {
		return o.settings.blame("output", err)
	}
	if o.pruning.Reviewed, err = readPlan(cmd, args[0]); err != nil {
		return err
	}
	o.prune, o.audit.Prune = true, &o.pruning
	if err := o.checkPrune(); err != nil {
		return err
	}
	if err := o.checkCluster(cmd); err != nil {
		return err
	}
	progress := newProgress(cmd.ErrOrStderr())
	o.audit.Progress = progress.update
	j, err := o.job(cmd.Context(), o.connection.config)
	if err != nil {
		return err
	}
	if !o.yes && isTerminal(cmd.InOrStdin()) {
		j.Confirm = confirmation(cmd, progress, o.connection.describe())
	}
	j.Stored = progress.stored
	r, err := j.Run(cmd.Context(), history.ApplyTrigger, true)
	if progress.finish(r); r != nil {
		dropPlanSteps(r)
		err = errors.Join(err, printReport(cmd.Context(), cmd.OutOrStdout(), r, format))
	}
	if err == nil && r.Point().Gaps > 0 {
		return exitGaps
	}
	return err
}

// dropPlanSteps keeps a dry run from advising the user to create the plan that they are trying out.
func dropPlanSteps(r *report.Report) {
	planned := map[string]bool{}
	for _, action := range r.Actions {
		planned[action.Finding] = planned[action.Finding] || action.Outcome == report.Planned
	}
	isPlanStep := func(step report.Step) bool {
		return strings.HasPrefix(step.Command, "auditor plan ") || strings.HasPrefix(step.Command, "auditor apply ")
	}
	for i := range r.Causes {
		c := &r.Causes[i]
		if slices.ContainsFunc(c.Findings, func(id string) bool { return planned[id] }) && slices.ContainsFunc(c.Steps, isPlanStep) {
			c.Steps = append(slices.DeleteFunc(c.Steps, isPlanStep),
				report.Step{Summary: "Review what this plan would delete, then apply it without --dry-run."})
		}
	}
}

// refuseIgnored refuses the flags that would seem to hold a deletion back, and do not.
func (o *applyOptions) refuseIgnored(cmd *cobra.Command) error {
	ignored := []string{"prune-max"}
	if !o.prune {
		ignored = append(ignored, "prune")
	}
	if o.pruning.After != 0 {
		ignored = append(ignored, "prune-after")
	}
	if o.audit.MinAge != 0 {
		ignored = append(ignored, "min-age")
	}
	return refuseFlags(cmd, "apply deletes what the plan lists, at once; edit the plan, or try it with --dry-run", ignored...)
}

func readPlan(cmd *cobra.Command, path string) (*audit.Plan, error) {
	read := os.ReadFile
	if path == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(cmd.InOrStdin()) }
	}
	data, err := read(path)
	if err != nil {
		return nil, fmt.Errorf("read the plan: %w", err)
	}
	plan, err := audit.ReadPlan(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return plan, nil
}

// checkCluster comes before the run, so that a wrong context is not stored and announced as a failed audit.
func (o *applyOptions) checkCluster(cmd *cobra.Command) error {
	ctx, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	cluster, err := o.connection.connect(ctx)
	if err != nil {
		return err
	}
	defer cluster.Close()
	return o.pruning.Reviewed.CheckCluster(cluster.UID())
}
