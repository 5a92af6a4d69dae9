package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"auditor/audit"
	"auditor/cmd/auditor/internal/config"
)

const day = 24 * time.Hour

func addWaitFlags(cmd *cobra.Command, options *audit.Options) {
	flags := cmd.Flags()
	config.DurationVar(flags, &options.MinAge, "min-age", 10*time.Minute, "do not report objects created more recently than this")
	config.DurationVar(flags, &options.StuckAfter, "stuck-after",
		15*time.Minute, "report a deletion or a Helm release as stuck after this long")
	config.DurationVar(flags, &options.LockStaleAfter, "lock-stale-after",
		time.Hour, "report a leader-election lock as stale this long after it expired")
}

func addTimeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	config.DurationVar(cmd.Flags(), timeout, "timeout", 30*time.Minute, "stop after this long; 0 for no limit")
}

// withTimeout applies --timeout.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// withReadingTimeout leaves a fifth of --timeout for printing.
func withReadingTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return withTimeout(ctx, timeout-timeout/5)
}

// withTimeoutHint names the flag in an error that --timeout has caused.
func withTimeoutHint(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w; raise --timeout", err)
	}
	return err
}
