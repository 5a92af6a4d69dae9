package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"auditor/cmd/auditor/internal/config"
	"auditor/cmd/auditor/internal/digest"
	"auditor/cmd/auditor/internal/notify"
	"auditor/internal/storekey"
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
	retire     string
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
It also stores the digest as a page, fleet.html. It exits 3 if the store has no cluster, if a cluster has no
recent run, or if a cluster's latest run failed, has a gap or checked no objects.`,
		Args: cobra.NoArgs,
		RunE: o.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.dryRun, "dry-run", false, "print it, and post and store nothing")
	flags.StringVarP(&o.output, "output", "o", "text", "text, html or json")
	completeWith(cmd, "output", "text", "html", "json")
	flags.StringSliceVar(&o.digest.Teams, "team", nil, "print the digest of this `team`, and post and store nothing")
	addDigestFlags(cmd, &o.digest)
	flags.StringVar(&o.fleet.folder, "fleet", "", "also expect a cluster for each kubeconfig in this `folder`")
	flags.StringVar(&o.retire, "retire", "", "leave this `cluster` out until it reports again; deletes nothing and posts nothing")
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
		"raise the alarm for a cluster with no run this recent (default from its usual interval)")
	flags.StringSliceVar(&options.Expect, "expect", nil, "clusters that this digest and later ones must have, even if they never report")
}

func (o *digestOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.settings.load(cmd, "output", "cluster", "retire", "team"); err != nil {
		return err
	}
	if !cmd.Flags().Changed("team") { // AUDITOR_TEAM is meant for run, and must not keep a scheduled digest from being posted.
		o.digest.Teams = nil
	}
	if len(o.digest.Teams) > 0 {
		if err := refuseFlags(cmd, "--team only prints a digest", "retire"); err != nil {
			return err
		}
		o.dryRun = true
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
	tuneCollector(filePace)
	ctx, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	store, err := o.storage.open(ctx, &o.settings, o.dryRun, o.connection.config)
	if err != nil {
		return err
	}
	store = mustExist(store, o.storage.opened)
	o.digest.Cluster, o.digest.Now = o.storage.cluster, time.Now()
	o.digest.TeamKeys, o.digest.StoreLocation = o.settings.file.TeamKeys, o.storage.opened
	if o.retire != "" || cmd.Flags().Changed("retire") {
		return o.retireCluster(ctx, cmd, store)
	}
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
	if err == nil && whole.Incomplete() {
		return exitGaps
	}
	return err
}

func (o *digestOptions) retireCluster(ctx context.Context, cmd *cobra.Command, store sinks.Store) error {
	if err := storekey.Cluster(o.retire).Validate(); err != nil {
		return o.settings.blame("retire", err)
	}
	if slices.Contains(o.digest.Expect, o.retire) {
		return fmt.Errorf("%s is expected: take it out of --expect or the fleet's folder first", o.retire)
	}
	if err := digest.Retire(ctx, store, o.retire); err != nil {
		return err
	}
	if o.dryRun {
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s would be retired.\n", o.retire)
		return err
	}
	o.digest.Cluster = ""
	whole, _, err := digest.Build(ctx, store, o.digest)
	if err != nil {
		return err
	}
	storeFleetPage(ctx, cmd, store, o.digest, whole)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is retired. Its history and backups stay, and it returns if it reports again.\n", o.retire)
	return err
}

// storeFleetPage keeps a digest of the whole store, and the clusters that it expects. A failure is only a warning, since
// a digest may run with the right to read alone.
func storeFleetPage(ctx context.Context, cmd *cobra.Command, store sinks.Store, options digest.Options, whole *report.Digest) {
	if whole == nil || options.Cluster != "" {
		return
	}
	// A store that no cluster has written to may be a typing mistake, which a write would bring into being.
	hasReported := func(c report.ClusterStatus) bool { return !c.Latest.At.IsZero() || c.Failure != "" }
	if len(whole.Retired) == 0 && !slices.ContainsFunc(whole.Clusters, hasReported) {
		return
	}
	if err := errors.Join(digest.RememberExpected(ctx, store, options.Expect), digest.StorePage(ctx, store, whole)); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", oneLine(err))
	}
}
