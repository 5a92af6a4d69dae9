package notify

import (
	"context"
	"errors"
	"strings"

	"auditor/report"
	"auditor/sinks"
)

// Sink posts to a channel of one kind, such as [sinks.Slack].
type Sink interface {
	sinks.Sink
	// PublishDigest posts a digest, with a link to url unless that is empty.
	PublishDigest(ctx context.Context, digest *report.Digest, url string) error
}

// Channel is one place to post to.
type Channel struct {
	// Route is nil for a main channel, which hears everything and alone hears of failures.
	Route *Route
	// Type tells the main channels apart. It is empty for Slack's.
	Type Type
	Sink Sink
	// SetupErr, if set, is why there is no Sink. Every post then fails, so its news waits until the setup is mended.
	SetupErr error
}

// Options holds the flags about channels. Credentials come from the environment alone.
type Options struct {
	SlackChannel string
	// ReportURL is where people can read the report.
	ReportURL string
}

// Channels returns the main channels that are set up, and that of each route. It contacts nothing.
func Channels(options Options, routes []Route, getenv func(string) string) []Channel {
	var channels []Channel
	if main, wanted := mainSlackChannel(options.SlackChannel, len(routes) > 0, getenv); wanted {
		channels = append(channels, main)
	}
	for _, main := range mainHooks {
		if strings.TrimSpace(getenv(main.variable)) != "" {
			sink, err := hookSink(main.kind, main.variable, getenv)
			channels = append(channels, Channel{Type: main.kind, Sink: sink, SetupErr: err})
		}
	}
	for i := range routes {
		sink, err := routeSink(&routes[i], getenv)
		channels = append(channels, Channel{Route: &routes[i], Sink: sink, SetupErr: err})
	}
	return channels
}

func (c Channel) String() string {
	switch {
	case c.Route != nil:
		return c.Route.Destination()
	case c.Type != "":
		return "the main " + string(c.Type) + " channel"
	}
	return "the main channel"
}

// Publish posts a run's changes and its failure, whatever the channel was told before.
func (c Channel) Publish(ctx context.Context, run sinks.Delivery) error {
	if c.SetupErr != nil {
		return errors.New("it is not set up") // The run's error gives the cause already.
	}
	return c.Sink.Publish(ctx, run)
}

// PublishDigest posts a digest, with a link to url unless that is empty.
func (c Channel) PublishDigest(ctx context.Context, digest *report.Digest, url string) error {
	if c.SetupErr != nil {
		return c.SetupErr
	}
	return c.Sink.PublishDigest(ctx, digest, url)
}
