package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/report"
)

type explainOptions struct {
	settings   settings
	connection connection
	dumps      dumps
	audit      audit.Options
	namespace  string
	cascade    string
	output     string
	timeout    time.Duration
}

func newExplain() *cobra.Command {
	o := &explainOptions{}
	cmd := &cobra.Command{
		Use:   "explain KIND/NAME",
		Short: "Show an object's owners, dependents and users, and forecast its deletion",
		Long: `Show an object's owners, dependents, users and findings, and forecast what kubectl delete would do:
what goes, what survives and why, what blocks, which users break, and which volumes lose their data.
It changes nothing. It exits 3 if a gap may hide part of the answer.`,
		Example: `  auditor explain deploy/web -n shop
  auditor explain ns/shop --cascade foreground -o json
  auditor explain --demo deploy/ledger -n payments`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 || len(args) == 2 && strings.Contains(args[0], "/") {
				return errors.New("name one object, as KIND/NAME")
			}
			return nil
		},
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.namespace, "namespace", "n", "", "the object's namespace (default the context's)")
	flags.StringVar(&o.cascade, "cascade", "", "background, foreground or orphan (default each in turn)")
	flags.StringVarP(&o.output, "output", "o", "text", "text, json or yaml")
	completeWith(cmd, "cascade", "background", "foreground", "orphan")
	completeWith(cmd, "output", "text", "json", "yaml")
	o.dumps.addFlags(cmd)
	o.settings.addFlags(cmd)
	addWaitFlags(cmd, &o.audit)
	addTimeoutFlag(cmd, &o.timeout)
	o.connection.addTuningFlags(cmd)
	o.connection.addFlags(cmd)
	return cmd
}

func (o *explainOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.settings.load(cmd, "namespace", "output"); err != nil {
		return err
	}
	format, formatErr := parseFormat(o.output, report.Table, report.JSON, report.YAML)
	target, targetErr := audit.ParseTarget(strings.Join(args, "/"), o.namespace)
	source, sourceErr := o.dumps.source(cmd, &o.settings)
	if err := cmp.Or(formatErr, targetErr, sourceErr, o.connection.validate(&o.settings)); err != nil {
		return err
	}
	ctx, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	if source == nil {
		cluster, err := o.connection.connect(ctx)
		if err != nil {
			return err
		}
		defer cluster.Close()
		source, target.Namespace = cluster, cmp.Or(target.Namespace, o.connection.defaultNamespace())
	}
	progress := newProgress(cmd.ErrOrStderr())
	o.audit.Policy, o.audit.Progress = o.settings.file.Policy, progress.update
	o.audit.Rules, o.audit.Facts = o.settings.file.Rules, o.settings.file.Facts
	explanation, err := audit.Explain(ctx, source, target, o.cascade, o.audit)
	if progress.clear(); err != nil {
		return err
	}
	if err := report.WriteExplanation(cmd.OutOrStdout(), explanation, format, displayOptions(cmd.OutOrStdout())); err != nil {
		return err
	}
	if slices.ContainsFunc(explanation.Gaps, func(gap report.Gap) bool { return !gap.Accepted }) {
		return exitGaps
	}
	return nil
}
