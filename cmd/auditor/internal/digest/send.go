package digest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"auditor/cmd/auditor/internal/notify"
	"auditor/report"
	"auditor/sinks"
)

// failurePostTimeout is how long a channel has to hear of a failed digest, whose own time may have run out.
const failurePostTimeout = 5 * time.Second

// Send builds the digest, posts each channel its part with a link to url, and returns the whole. A channel that fails
// does not stop the others. It takes options.Routes from the channels.
func Send(ctx context.Context, store sinks.Store, options Options, channels []notify.Channel, url string) (*report.Digest, error) {
	options.Routes = nil
	for _, channel := range channels {
		if channel.Route != nil {
			options.Routes = append(options.Routes, *channel.Route)
		}
	}
	whole, routed, err := Build(ctx, store, options)
	if err != nil {
		err = fmt.Errorf("build the digest: %w", err)
		// Silence in the channel would pass for a quiet week.
		if main := slices.IndexFunc(channels, func(c notify.Channel) bool { return c.Route == nil }); main >= 0 {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), failurePostTimeout)
			defer cancel()
			err = errors.Join(err, channels[main].Publish(ctx, sinks.Delivery{Cluster: "the digest", Finished: options.Now, Err: err}))
		}
		return nil, err
	}
	var errs []error
	for _, channel := range channels {
		part := whole
		if channel.Route != nil {
			part, routed = routed[0], routed[1:]
		}
		errs = append(errs, channel.PublishDigest(ctx, part, url))
	}
	return whole, errors.Join(errs...)
}
