package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"auditor/cmd/auditor/internal/config"
	"auditor/cmd/auditor/internal/digest"
	"auditor/cmd/auditor/internal/notify"
	"auditor/internal/termtext"
	"auditor/report"
	"auditor/sinks"
)

type digestOptions struct {
	settings   settings
	connection connection
	storage    storage
	notify     notify.Options
	fleet      fleet
	digest     digest.Options
	dryRun     bool
	output     string
	timeout    time.Duration
}

func newDigest() *cobra.Command {
	o := &digestOptions{}
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Sum up the week for every cluster in the store",
		Long: `Sum up a period for every cluster in the store, print it, and post it to the channels that are set up.
Its page is stored as fleet.html. It exits 3 if a cluster has no recent run, or the store has none.`,
		Args: cobra.NoArgs,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.dryRun, "dry-run", false, "print it, and post and store nothing")
	flags.StringVarP(&o.output, "output", "o", "text", "text, html or json")
	completeWith(cmd, "output", "text", "html", "json")
	addDigestFlags(cmd, &o.digest)
	flags.StringVar(&o.fleet.folder, "fleet", "", "also expect a cluster for each kubeconfig in this `folder`")
	o.storage.addFlags(cmd, "sum up only the cluster of this `name`")
	addChannelFlags(cmd, &o.notify)
	o.settings.addFlags(cmd)
	addTimeoutFlag(cmd, &o.timeout)
	o.connection.addFlags(cmd)
	return cmd
}

func addDigestFlags(cmd *cobra.Command, options *digest.Options) {
	flags := cmd.Flags()
	config.DurationVar(flags, &options.Since, "since", 7*day, "the period that a digest sums up")
	config.DurationVar(flags, &options.SilentAfter, "silent-after", 0,
		"raise the alarm for a cluster with no run this recent (default from its cadence)")
	flags.StringSliceVar(&options.Expect, "expect", nil, "clusters that must be in a digest, even if they have never reported")
}

func (o *digestOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.settings.load(cmd, "output", "cluster"); err != nil {
		return err
	}
	format, err := parseFormat(o.output, report.Table, report.HTML, report.JSON)
	if err != nil {
		return err
	}
	if o.fleet.folder != "" {
		names, err := o.fleet.names()
		if err != nil {
			return err
		}
		o.digest.Expect = append(o.digest.Expect, names...)
	}
	ctx, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	store, err := o.storage.open(ctx, &o.settings, o.dryRun, o.connection.config)
	if err != nil {
		return err
	}
	o.digest.Cluster, o.digest.Now = o.storage.cluster, time.Now()
	whole, err := digest.Send(ctx, store, o.digest, o.settings.channels(o.notify, o.dryRun), o.notify.ReportURL)
	if !o.dryRun {
		storeFleetPage(ctx, cmd, store, o.digest, whole)
	}
	switch {
	case whole == nil:
	case format == report.HTML:
		err = errors.Join(err, report.WriteFleet(cmd.OutOrStdout(), whole))
	case format == report.JSON:
		err = errors.Join(err, writeJSON(cmd.OutOrStdout(), whole))
	default:
		err = errors.Join(err, digest.WriteText(cmd.OutOrStdout(), whole))
	}
	if err == nil && whole.Alarm() {
		return exitGaps
	}
	return err
}

// storeFleetPage keeps a digest of the whole store. A failure is only a warning, since a digest may run with the right to read alone.
func storeFleetPage(ctx context.Context, cmd *cobra.Command, store sinks.Store, options digest.Options, whole *report.Digest) {
	if whole == nil || options.Cluster != "" || len(whole.Clusters) == 0 {
		return
	}
	if err := digest.StorePage(ctx, store, whole); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", termtext.Clean(err.Error()))
	}
}
