package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/internal/termtext"
	"auditor/internal/words"
	"auditor/report"
)

type planOptions struct {
	pipeline
	dumps  dumps
	choice audit.Choice
	output string
	failOn failOn
}

func newPlan() *cobra.Command {
	o := &planOptions{}
	cmd := &cobra.Command{
		Use:   "plan [KIND/[NAMESPACE/]NAME]...",
		Short: "Print what could be deleted, for review",
		Long: `Print a plan for "auditor apply": what the default rules and pruneRules would delete, ignoring --prune-after and --prune-max.
Given objects, --api-group, --cause or --finding, it lists those objects and their dependents instead, and needs no rule.
Such a plan can delete all that a removed operator left: webhooks, custom resources and their finalizers, CRDs, RBAC and its namespace.
It changes nothing, and needs only the "list" permission. Objects that fail a safety check are listed on standard error.
It exits 3 if something could not be read and acceptGaps does not list it, and otherwise 4 for a finding at --fail-on or above.`,
		Example: `  auditor plan > plan.yaml
  auditor plan configmap/old-settings -n shop > plan.yaml
  auditor plan --api-group widgets.example.com > plan.yaml
  auditor plan --cause 5c1f0e2a9b7d > plan.yaml`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.choice.APIGroups, "api-group", nil, "plan to delete what the operator of this API `group` left; "+
		"by this you confirm that it was removed")
	flags.StringSliceVar(&o.choice.Causes, "cause", nil, "plan for the findings of the cause with this `ID`")
	flags.StringSliceVar(&o.choice.Findings, "finding", nil, "plan for the finding with this `ID`")
	flags.StringVarP(&o.output, "output", "o", "yaml", "yaml or json")
	completeWith(cmd, "output", "yaml", "json")
	o.dumps.addFlags(cmd)
	o.addFlags(cmd)
	o.failOn.addFlag(cmd, "an open finding")
	flags.BoolP("yes", "y", false, "")
	hide(cmd, "yes", "dry-run", "prune", "prune-after")
	hide(cmd, notForPlan...)
	return cmd
}

// notForPlan holds the flags of run that concern deleting, storing and announcing.
var notForPlan = []string{"prune-max", "backup-retention", "retention", "pushgateway", "slack-channel", "report-url", "policy-reports"}

func (o *planOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.load(cmd, "output", "api-group", "cause", "finding", "fail-on"); err != nil {
		return err
	}
	if err := o.readArgs(cmd, o.auditLog.takeFiles(cmd, args, 0)); err != nil {
		return err
	}
	if err := o.auditLog.settle(cmd, &o.settings, &o.audit, o.dumps.paths...); err != nil {
		return err
	}
	ignored := notForPlan
	if o.pruning.After != 0 {
		ignored = append([]string{"prune-after"}, ignored...)
	}
	const why = "plan only prints, and ignores --prune-after and --prune-max; see `auditor run --prune --dry-run` for what a prune would do"
	o.prune = true // So that a gate keeps --min-age, and young objects stay out of the plan.
	if err := cmp.Or(refuseFlags(cmd, why, ignored...), o.setGate(&o.failOn)); err != nil {
		return err
	}
	if o.output = strings.ToLower(o.output); o.output != "yaml" && o.output != "json" {
		return o.settings.blame("output", fmt.Errorf("unknown output format %q: use yaml or json", o.output))
	}
	o.dryRun, o.audit.Prune = true, &audit.PruneOptions{Max: math.MaxInt}
	if c := &o.choice; len(c.Findings)+len(c.Causes)+len(c.APIGroups)+len(c.Objects) > 0 {
		o.audit.Prune.Choice = &o.choice
	}
	printing, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	progress := newProgress(cmd.ErrOrStderr())
	result, err := o.auditOnce(cmd, progress)
	if progress.clear(); err != nil {
		return err
	}
	plan, leftOut := result.Plan()
	err = writeWhole(printing, cmd.OutOrStdout(), func(w io.Writer) error {
		if o.output == "json" {
			return writeJSON(w, plan)
		}
		_, err := w.Write(plan.YAML())
		return err
	})
	if err != nil {
		return withTimeoutHint(err)
	}
	for _, line := range planRemarks(result.Report, plan, leftOut) {
		progress.print("%s\n", termtext.Clean(line))
	}
	return o.failOn.exit(result.Report)
}

// readArgs takes an argument for an object, unless --from is given and a file has that name, as after a shell's glob.
func (o *planOptions) readArgs(cmd *cobra.Command, args []string) error {
	fromDump := cmd.Flags().Changed("from")
	var namespace string
	if len(o.audit.Namespaces) == 1 {
		namespace = o.audit.Namespaces[0]
	}
	for _, arg := range args {
		if _, err := os.Stat(arg); fromDump && (err == nil || !strings.Contains(arg, "/")) {
			o.dumps.paths = append(o.dumps.paths, arg)
			continue
		}
		target, err := parseBackupTarget(arg, namespace)
		if err != nil {
			return fmt.Errorf("%w; name a finding with --finding, or a file with --from", err)
		}
		if target.Namespace == "" && !fromDump && !o.dumps.demo {
			target.Namespace = o.connection.defaultNamespace()
		}
		o.choice.Objects = append(o.choice.Objects, target)
	}
	for i, group := range o.choice.APIGroups {
		o.choice.APIGroups[i] = strings.ToLower(strings.TrimSpace(group))
	}
	return nil
}

func (o *planOptions) auditOnce(cmd *cobra.Command, progress *progress) (result *audit.Result, err error) {
	source, err := o.dumps.source(cmd, &o.settings, &o.audit)
	if err != nil {
		return nil, err
	}
	if source != nil {
		ctx, cancel := withReadingTimeout(cmd.Context(), o.timeout)
		defer cancel()
		result, err = audit.Run(ctx, source, o.audit)
		return result, withTimeoutHint(err)
	}
	o.audit.Progress = progress.update
	j, err := o.job(cmd.Context(), o.connection.config)
	if err != nil {
		return nil, err
	}
	j.Audited = func(audited *audit.Result) { result = audited }
	_, err = j.Run(cmd.Context(), "manual", true)
	return result, err
}

func planRemarks(r *report.Report, plan *audit.Plan, leftOut []report.Action) (lines []string) {
	for _, action := range leftOut {
		lines = append(lines, fmt.Sprintf("Left out %s: %s.", action.Object, action.Reason))
	}
	for _, gap := range r.Gaps {
		if gap.Resource == "*" {
			lines = append(lines, fmt.Sprintf("Could not check %s: %s.", cmp.Or(gap.Namespace, "everything"), gap.Cause))
		} else {
			lines = append(lines, fmt.Sprintf("Could not read %s: %s.", gap.Resource, gap.Cause))
		}
	}
	return append(lines, fmt.Sprintf("The plan has %s and %s.",
		words.Count(len(plan.Steps), "deletion"), words.Count(len(plan.Manual), "manual step")))
}
