package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"auditor/cmd/auditor/internal/config"
	"auditor/cmd/auditor/internal/digest"
	"auditor/cmd/auditor/internal/job"
	"auditor/cmd/auditor/internal/trigger"
	"auditor/internal/metrics"
	"auditor/internal/redact"
	"auditor/report"
	"auditor/sinks"
)

type serveOptions struct {
	pipeline
	trigger trigger.Options
	digest  digest.Options
	output  string
}

func newServe() *cobra.Command {
	o := &serveOptions{}
	o.connection.logs = true
	cmd := &cobra.Command{
		Use:   "serve --schedule CRON",
		Short: "Audit on a schedule, and soon after a Namespace, CRD or release is deleted",
		Long: `Stay running. Audit on a schedule, and soon after a Namespace, CRD, Helm release, Application or
Kustomization is deleted. Only a scheduled audit prunes. Schedules are in UTC unless they begin with CRON_TZ=Zone.`,
		Example: `  auditor serve --schedule '0 3 * * *' --digest-schedule '0 9 * * MON' --listen 127.0.0.1:8080`,
		Args:    cobra.NoArgs,
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.trigger.Schedule, "schedule", "", "when to audit, as five cron fields or a descriptor such as @daily")
	flags.StringVar(&o.trigger.DigestSchedule, "digest-schedule", "", "when to post the digest (default never)")
	config.DurationVar(flags, &o.trigger.Settle, "settle", 2*time.Minute, "before a triggered audit, "+
		"wait until deletions have stopped for this long")
	config.DurationVar(flags, &o.trigger.MinInterval, "min-interval", 15*time.Minute, "minimum time between triggered audits")
	flags.StringVar(&o.trigger.Listen, "listen", "", "serve /healthz and /metrics at this `address` (default neither)")
	flags.StringVarP(&o.output, "output", "o", "", "also print each report, as table, json, yaml, html, csv, junit or markdown")
	flags.BoolP("yes", "y", false, "") // It never asks.
	flags.String("fail-on", "", "")
	new(filter).addFlags(cmd)
	hide(cmd, "yes", "fail-on")
	hide(cmd, filterFlags...)
	addDigestFlags(cmd, &o.digest)
	o.addFlags(cmd)
	return cmd
}

func (o *serveOptions) run(cmd *cobra.Command, _ []string) (err error) {
	if err := o.load(cmd); err != nil {
		return err
	}
	if err := cmp.Or(o.checkPrune(), o.validate(cmd), o.auditLog.settle(cmd, &o.settings, &o.audit)); err != nil {
		return err
	}
	if o.trigger.Kube, err = o.connection.config(); err != nil {
		return err
	}
	j, err := o.job(cmd.Context(), o.connection.config)
	if err := errors.Join(err, j.SinkSetupErr); err != nil {
		return err
	}
	recorder := &recorder{}
	j.Monitors = append(j.Monitors, recorder)
	recorder.startFromStore(cmd.Context(), j)

	o.trigger.StuckAfter, o.trigger.Metrics = o.audit.StuckAfter, recorder
	o.trigger.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	o.trigger.Audit = func(ctx context.Context, cause trigger.Cause) error {
		return redact.Error(o.auditOnce(ctx, cmd, j, cause, recorder))
	}
	o.trigger.Digest = func(ctx context.Context) error { return redact.Error(o.digestOnce(ctx, cmd, j.Store)) }
	return trigger.Serve(cmd.Context(), o.trigger)
}

func (o *serveOptions) validate(cmd *cobra.Command) error {
	if err := cmp.Or(
		refuseFlags(cmd, "serve does not exit on a finding; alert on its metrics", "fail-on"),
		refuseFlags(cmd, "serve reports every finding; give a team a route in the config file", filterFlags...),
	); err != nil {
		return err
	}
	if slices.Contains(o.auditLog.Paths, "-") {
		return o.settings.blame(auditLogFlag, errors.New("serve reads the log for each audit, so give it a file or a folder"))
	}
	if o.trigger.Schedule == "" {
		return errors.New("--schedule is required, for example --schedule '0 3 * * *'")
	}
	if o.output != "" {
		if _, err := report.ParseFormat(o.output); err != nil {
			return o.settings.blame("output", err)
		}
	}
	if o.trigger.DigestSchedule != "" {
		if err := trigger.ValidateSchedule(o.trigger.DigestSchedule); err != nil {
			return o.settings.blame("digest-schedule", err)
		}
	}
	return o.settings.blame("schedule", trigger.ValidateSchedule(o.trigger.Schedule))
}

func (o *serveOptions) auditOnce(ctx context.Context, cmd *cobra.Command, j *job.Job, cause trigger.Cause, recorder *recorder) error {
	started := time.Now()
	r, err := j.Run(ctx, cause.Text, cause.Scheduled)
	if r == nil {
		return err
	}
	if j.DryRun { // The job publishes nothing then, but /metrics changes nothing anywhere.
		recorder.Record(metrics.Run{Cluster: r.Run.Cluster, Report: r, Finished: time.Now(), Duration: time.Since(started), Err: err})
	}
	for _, action := range r.Actions {
		if action.Removed() {
			message := "pruned"
			if action.Run != "" {
				message = "deleted by an earlier run"
			}
			o.trigger.Log.Info(message, "object", action.Object.String(), "outcome", action.Outcome, "why", action.Reason, "undo", action.Undo)
		}
	}
	point := r.Point()
	o.trigger.Log.Info("audited", "run", r.Run.ID, "objects", r.Run.Objects,
		"errors", point.Errors, "warnings", point.Warnings, "info", point.Infos, "gaps", point.Gaps)
	if format, unset := report.ParseFormat(o.output); o.output != "" && unset == nil {
		err = errors.Join(err, printReport(ctx, cmd.OutOrStdout(), r, format))
	}
	return err
}

func (o *serveOptions) digestOnce(ctx context.Context, cmd *cobra.Command, store sinks.Store) error {
	ctx, cancel := withTimeout(ctx, o.timeout)
	defer cancel()
	options, channels := o.digest, o.settings.channels(o.notify, o.dryRun)
	options.Now, options.TeamKeys, options.StoreLocation = time.Now(), o.settings.file.TeamKeys, o.storage.opened
	whole, err := digest.Send(ctx, store, options, channels, o.notify.ReportURL)
	if !o.dryRun {
		storeFleetPage(ctx, cmd, store, options, whole)
	}
	if whole != nil && len(channels) == 0 {
		return digest.WriteText(cmd.OutOrStdout(), whole)
	}
	return err
}

// recorder is the sink behind /metrics.
type recorder struct {
	metrics.Recorder
	// name is the cluster's, once it is known.
	name string
}

func (r *recorder) Publish(_ context.Context, run sinks.Delivery) error {
	if run.Cluster == job.Unidentified {
		run.Cluster = r.name // If that is empty, the failure is forgotten once a run learns the name.
	}
	r.name = run.Cluster
	r.Record(metrics.Run{Cluster: run.Cluster, Report: run.Report, Finished: run.Finished, Duration: run.Duration, Err: run.Err})
	return nil
}

// startFromStore starts from what is stored, so that a restart looks like neither a missed audit nor a recovery.
func (r *recorder) startFromStore(ctx context.Context, j *job.Job) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, run := range j.Latest(ctx) {
		_ = r.Publish(ctx, run) // It cannot fail.
	}
}
