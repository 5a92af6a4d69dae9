// Package trigger decides when `auditor serve` works: on cron schedules, and soon after
// something is torn down in the cluster. It knows nothing of what an audit does.
package trigger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
)

// Cause says why an audit runs.
type Cause struct {
	// Scheduled is true for a run on the schedule. No other run may prune.
	Scheduled bool
	// Text is the report's trigger: "schedule", or "deleted: Namespace team-a and 49 more".
	Text string
}

// Options configures Serve. Schedule and Audit are required.
type Options struct {
	// Schedule and DigestSchedule are cron expressions; see ValidateSchedule.
	// An empty DigestSchedule means no digests.
	Schedule, DigestSchedule string
	// Settle is how long teardowns must have stopped before they lead to an audit.
	Settle time.Duration
	// MinInterval is the least time from the end of one triggered audit to the start of the next.
	MinInterval time.Duration
	// StuckAfter is how long a deletion may last before that alone leads to an audit.
	// It should be the audit's own threshold, so that the audit has something to say.
	StuckAfter time.Duration
	// Listen is the address of /healthz and /metrics. If it is empty, they are not served.
	Listen string
	// Kube is the cluster to watch. If it is nil, only the schedules apply.
	Kube *rest.Config
	// Audit and Digest are never called concurrently. An error or a panic is logged and
	// counted, and serving goes on.
	Audit  func(context.Context, Cause) error
	Digest func(context.Context) error
	// Metrics, if set, is served on /metrics beside this package's own.
	Metrics prometheus.Gatherer
	Log     *slog.Logger
}

// Serve runs audits and digests until ctx ends, then waits for the one in progress, whose
// context is cancelled too, and returns nil. An unreachable cluster is not an error.
func Serve(ctx context.Context, opts Options) error {
	if opts.Log == nil {
		opts.Log = slog.New(slog.DiscardHandler)
	}
	stats := newMetrics()
	runs, err := newRunner(opts, stats)
	if err != nil {
		return err
	}
	watchers, err := newWatchers(opts, stats, runs.pending.add)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	if opts.Listen != "" {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", opts.Listen)
		if err != nil {
			return fmt.Errorf("serve /healthz and /metrics: %w", err)
		}
		opts.Log.Info("listening", "address", listener.Addr().String())
		group.Go(func() error { return serveHTTP(ctx, listener, stats.with(opts.Metrics)) })
	}
	for _, f := range watchers {
		group.Go(func() error { f.follow(ctx); return nil })
	}
	group.Go(func() error { runs.loop(ctx); return nil })
	return group.Wait()
}

func serveHTTP(ctx context.Context, listener net.Listener, gatherer prometheus.Gatherer) error {
	mux := http.NewServeMux()
	// Health ignores the API server: a restart would not bring it back, and would forget pending teardowns.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.Handle("GET /metrics", promhttp.HandlerFor(gatherer, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve /healthz and /metrics: %w", err)
	}
	return nil
}
