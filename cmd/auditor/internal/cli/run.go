package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/report"
)

type runOptions struct {
	pipeline
	dumps  dumps
	fleet  fleet
	filter filter
	output string
	failOn failOn
	yes    bool
}

func newRun() *cobra.Command {
	o := &runOptions{}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Audit a cluster, a dump or the demo",
		Long: `Audit a cluster, compare with the previous run, store the report, send notifications and push metrics.
The report goes to standard output, and progress to standard error. --demo and --from imply --dry-run.

Exit codes (if several apply, the lowest is used):
  0  done
  1  the audit, the store, a notification, the Pushgateway or a deletion failed
  3  done, but something could not be read (a gap) and acceptGaps does not list it
  4  findings at --fail-on or above`,
		Example: `  auditor run --demo
  auditor run --dry-run -n shop
  auditor run --dry-run --prune
  auditor run --from dump.yaml --complete -o html > report.html`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.output, "output", "o", "table", "table, wide, json, yaml, html, csv, junit or markdown")
	o.failOn.addFlag(cmd, "an open finding")
	completeWith(cmd, "output", "table", "wide", "json", "yaml", "html", "csv", "junit", "markdown")
	o.filter.addFlags(cmd)
	o.dumps.addFlags(cmd)
	flags.BoolVarP(&o.yes, "yes", "y", false, "prune without asking")
	o.addFlags(cmd)
	o.fleet.addFlags(cmd)
	return cmd
}

func (o *runOptions) run(cmd *cobra.Command, args []string) error {
	if args = o.auditLog.takeFiles(cmd, args, 0); len(args) > 0 && !cmd.Flags().Changed("from") {
		return fmt.Errorf("unexpected argument %q; to audit a file, use --from", args[0])
	}
	if err := o.load(cmd); err != nil {
		return err
	}
	if err := cmp.Or(o.checkPrune(), o.fleet.validate(cmd, o.storage.location)); err != nil {
		return err
	}
	o.dumps.paths = append(o.dumps.paths, args...) // As a shell expands --from *.yaml.
	if err := o.auditLog.settle(cmd, &o.settings, &o.audit, o.dumps.paths...); err != nil {
		return err
	}
	format, err := report.ParseFormat(o.output)
	if err != nil {
		return o.settings.blame("output", err)
	}
	if err := cmp.Or(o.setGate(&o.failOn), o.filter.validate(&o.settings)); err != nil {
		return err
	}
	printing, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	result, err := o.auditOnce(cmd)
	if result == nil {
		return err
	}
	if unknown := o.filter.check(&o.settings, result); unknown != nil {
		return errors.Join(err, unknown)
	}
	if err := errors.Join(err, withTimeoutHint(o.filter.print(printing, cmd.OutOrStdout(), result.Report, format))); err != nil {
		return err
	}
	return o.failOn.exit(result.Report)
}

func (o *runOptions) auditOnce(cmd *cobra.Command) (result *audit.Result, err error) {
	source, err := o.dumps.source(cmd, &o.settings, &o.audit)
	if err != nil {
		return nil, err
	}
	if source != nil {
		ctx, cancel := withReadingTimeout(cmd.Context(), o.timeout)
		defer cancel()
		if result, err = audit.Run(ctx, source, o.audit); err != nil {
			return nil, withTimeoutHint(err)
		}
		return result, result.Refusal()
	}

	server := o.connection.config
	if o.fleet.folder != "" {
		if o.prune && !o.dryRun {
			return nil, errors.New("--fleet only reads its clusters, so --prune needs --dry-run")
		}
		if o.policyReports && !o.dryRun {
			return nil, errors.New("--fleet only reads its clusters, so it cannot be used with --policy-reports")
		}
		if len(o.audit.AuditLog.Paths) > 0 {
			return nil, errors.New("an audit log is of one cluster, so --audit-log cannot go with --fleet")
		}
		if o.storage.cluster, server, err = o.fleet.member(&o.connection); err != nil {
			return nil, err
		}
	}
	progress := newProgress(cmd.ErrOrStderr())
	o.audit.Progress = progress.update
	j, err := o.job(cmd.Context(), server)
	if err != nil {
		return nil, j.ReportStartFailure(cmd.Context(), err)
	}
	if !o.yes && isTerminal(cmd.InOrStdin()) {
		j.Confirm = confirmation(cmd, progress, o.connection.describe())
	}
	trigger := "manual"
	if os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		trigger = "job"
	}
	j.Stored = progress.stored
	j.Audited = func(audited *audit.Result) { result = audited }
	r, err := j.Run(cmd.Context(), trigger, true)
	progress.finish(r)
	return result, err
}
