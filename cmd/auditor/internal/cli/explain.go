package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/cmd/auditor/internal/history"
	"auditor/report"
)

type explainOptions struct {
	settings   settings
	connection connection
	dumps      dumps
	storage    storage
	auditLog   auditLog
	audit      audit.Options
	selector   string
	files      []string
	namespace  string
	cascade    string
	output     string
	timeout    time.Duration
}

func newExplain() *cobra.Command {
	o := &explainOptions{}
	cmd := &cobra.Command{
		Use:   "explain (KIND/NAME... | helm/RELEASE | KIND -l SELECTOR | -f FILE)",
		Short: "Show what owns and uses an object, and what deleting or uninstalling it would do",
		Long: `Show an object's owners, dependents, users and findings, and what kubectl delete would do:
what is deleted, what is kept and why, what gets stuck, what breaks, and which volumes lose their data.
Several objects are treated as one deletion. For helm/RELEASE it shows what helm uninstall would do.
For an object that was pruned, it shows when and why, and how to restore it.
It changes nothing. It exits 3 if something that could affect the answer could not be read.`,
		Example: `  auditor explain deploy/web -n shop
  auditor explain helm/shop -n shop
  auditor explain deploy,pvc -l app=web -n shop
  auditor explain ns/shop --cascade foreground -o json
  auditor explain --demo deploy/ledger -n payments`,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.namespace, "namespace", "n", "", "the object's namespace (default the context's)")
	flags.StringVarP(&o.selector, "selector", "l", "", "explain the objects of the given kinds that have these labels")
	flags.StringArrayVarP(&o.files, "filename", "f", nil, "explain the objects in this file or folder of manifests, or - for standard input")
	flags.StringVar(&o.cascade, "cascade", "", "background, foreground or orphan (default all three)")
	flags.StringVarP(&o.output, "output", "o", "text", "text, json or yaml")
	completeWith(cmd, "cascade", "background", "foreground", "orphan")
	completeWith(cmd, "output", "text", "json", "yaml")
	o.dumps.addFlags(cmd)
	o.settings.addFlags(cmd)
	o.auditLog.addFlags(cmd)
	o.storage.addFlags(cmd, clusterUsage)
	addWaitFlags(cmd, &o.audit)
	addTimeoutFlag(cmd, &o.timeout)
	o.connection.addTuningFlags(cmd)
	o.connection.addFlags(cmd)
	return cmd
}

func (o *explainOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.settings.load(cmd, "namespace", "output", "selector", "filename"); err != nil {
		return err
	}
	format, formatErr := parseFormat(o.output, report.Table, report.JSON, report.YAML)
	targets, targetErr := o.targets(cmd, o.auditLog.takeFiles(cmd, args, 0))
	source, sourceErr := o.dumps.source(cmd, &o.settings, &o.audit)
	logErr := o.auditLog.settle(cmd, &o.settings, &o.audit, slices.Concat(o.dumps.paths, o.files)...)
	if err := cmp.Or(formatErr, targetErr, sourceErr, logErr, o.connection.validate(&o.settings)); err != nil {
		return err
	}
	printing, stopPrinting := withTimeout(cmd.Context(), o.timeout)
	defer stopPrinting()
	ctx, cancel := withReadingTimeout(printing, o.timeout)
	defer cancel()
	var cluster *audit.Cluster
	if source == nil {
		var err error
		if cluster, err = o.connection.connect(ctx); err != nil {
			return err
		}
		defer cluster.Close()
		source = cluster
		for i := range targets {
			targets[i].Namespace = cmp.Or(targets[i].Namespace, o.connection.defaultNamespace())
		}
		if err = o.recall(ctx, cluster); err != nil {
			cmd.PrintErrln("Warning: lost-owner is not checked and earlier audit logs do not count, as the store could not be read:", oneLine(err))
		}
	}
	progress := newProgress(cmd.ErrOrStderr())
	o.audit.Policy, o.audit.Progress = o.settings.file.Policy, progress.update
	o.audit.Rules, o.audit.Facts = o.settings.file.Rules, o.settings.file.Facts
	explanation, err := audit.ExplainAll(ctx, source, targets, strings.ToLower(o.cascade), o.audit)
	if progress.clear(); err != nil && cluster != nil && ctx.Err() == nil {
		return o.explainPruned(ctx, cmd.OutOrStdout(), cluster, targets, format, err)
	} else if err != nil {
		return err
	}
	display := displayOptions(cmd.OutOrStdout())
	write := func(w io.Writer) error { return report.WriteExplanation(w, explanation, format, display) }
	if err := writeWhole(printing, cmd.OutOrStdout(), write); err != nil {
		return withTimeoutHint(err)
	}
	if slices.ContainsFunc(explanation.Gaps, func(gap report.Gap) bool { return !gap.Accepted }) {
		return exitGaps
	}
	return nil
}

// targets reads the arguments as kubectl delete does.
func (o *explainOptions) targets(cmd *cobra.Command, args []string) ([]audit.Target, error) {
	var targets []audit.Target
	switch {
	case len(o.files) > 0 && (len(args) > 0 || o.selector != ""):
		return nil, errors.New("-f names the objects, so give no others and no selector")
	case slices.Contains(o.files, "-") && slices.Contains(o.dumps.paths, "-"):
		return nil, errors.New("-f and --from cannot both read standard input")
	case len(o.files) > 0:
		return audit.ReadTargets(cmd.Context(), o.files, cmd.InOrStdin(), o.namespace)
	case o.selector != "" && (len(args) != 1 || strings.Contains(args[0], "/")):
		return nil, errors.New("-l needs kinds and no names, as in deploy,pvc -l app=web")
	case o.selector != "":
		for kind := range strings.SplitSeq(args[0], ",") {
			targets = append(targets, audit.SelectTarget(kind, o.namespace, o.selector))
		}
		return targets, nil
	case len(args) == 0:
		return nil, errors.New("name an object, as KIND/NAME, or use -l or -f")
	}
	prefix := ""
	if len(args) > 1 && !strings.Contains(args[0], "/") {
		prefix, args = args[0]+"/", args[1:]
	}
	for _, arg := range args {
		kind, name, _ := strings.Cut(prefix+arg, "/")
		if kind == "" || name == "" {
			return nil, fmt.Errorf("%q is not of the form KIND/NAME, such as deployment/web", prefix+arg)
		}
		targets = append(targets, audit.Target{Kind: kind, Namespace: o.namespace, Name: name})
	}
	return targets, nil
}

// recall loads what the cluster's earlier runs have left in the store. It writes nothing.
func (o *explainOptions) recall(ctx context.Context, cluster *audit.Cluster) error {
	store, err := o.storage.open(ctx, &o.settings, true, o.connection.config)
	if err != nil {
		return err
	}
	ref := history.Ref{Cluster: cmp.Or(o.storage.cluster, cluster.Name()), UID: cluster.UID()}
	past, err := history.Open(ctx, store, ref, history.Retention{})
	if err != nil {
		return err
	}
	o.audit.Memory = past.Memory()
	o.audit.AuditLog.Remembered, err = past.Uses(ctx)
	return err
}
