package digest

import (
	"context"
	"errors"
	"fmt"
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
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), failurePostTimeout)
		defer cancel()
		return nil, errors.Join(err, notify.Each(channels, func(i int) error {
			if channels[i].Route != nil {
				return nil
			}
			return channels[i].Publish(ctx, sinks.Delivery{Cluster: "the digest", Finished: options.Now, Err: err})
		}))
	}
	parts, links := make([]*report.Digest, len(channels)), make([]string, len(channels))
	for i, channel := range channels {
		if parts[i], links[i] = whole, url; channel.Route != nil {
			parts[i], routed = routed[0], routed[1:]
			links[i] = channel.Route.Link(url, homesOf(parts[i]))
		}
	}
	return whole, notify.Each(channels, func(i int) error { return channels[i].PublishDigest(ctx, parts[i], links[i]) })
}

// homesOf names the namespaces that have open findings, or returns nil if the digest does not list them all.
func homesOf(d *report.Digest) (homes []string) {
	listed := 0
	for _, count := range d.Noisiest {
		homes, listed = append(homes, count.Namespace), listed+count.Findings
	}
	if listed < d.Oldest.Total {
		return nil
	}
	return homes
}
