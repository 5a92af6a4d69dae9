package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"auditor/cmd/auditor/internal/route"
	"auditor/report"
	"auditor/sinks"
)

// slack holds the flags of the Slack sink. Its credentials come from the environment alone.
type slack struct {
	channel   string
	reportURL string
}

// channel is one place to post to. Its route is nil for the main one.
type channel struct {
	route *route.Route
	sink  *sinks.Slack
	// fault is why there is no sink.
	fault error
}

// Publish fails on a channel with no sink, so that what it should have heard stays untold until it is mended.
func (c channel) Publish(ctx context.Context, run sinks.Delivery) error {
	if c.fault != nil {
		return errors.New("it is not set up")
	}
	return c.sink.Publish(ctx, run)
}

func (c channel) publishDigest(ctx context.Context, digest *report.Digest, url string) error {
	if c.fault != nil {
		return c.fault
	}
	return c.sink.PublishDigest(ctx, digest, url)
}

func (s *slack) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.channel, "slack-channel", "", "the channel to post to with SLACK_BOT_TOKEN; SLACK_WEBHOOK_URL needs none")
	cmd.Flags().StringVar(&s.reportURL, "report-url", "", "where people can read the report, for the link in Slack")
}

// channels returns the main channel, if there is one, and that of each route.
func (s *slack) channels(routes []route.Route) []channel {
	bot := sinks.SlackOptions{Token: os.Getenv("SLACK_BOT_TOKEN"), APIURL: os.Getenv("SLACK_API_URL")}
	main := bot
	main.WebhookURL, main.Channel = os.Getenv("SLACK_WEBHOOK_URL"), s.channel
	var channels []channel
	if strings.TrimSpace(main.WebhookURL+main.Channel) != "" || strings.TrimSpace(bot.Token) != "" && len(routes) == 0 {
		sink, err := sinks.NewSlack(main)
		channels = append(channels, channel{sink: sink, fault: err})
	}
	for i := range routes {
		sink, err := routeSink(&routes[i], bot)
		channels = append(channels, channel{&routes[i], sink, err})
	}
	return channels
}

func routeSink(r *route.Route, options sinks.SlackOptions) (*sinks.Slack, error) {
	if options.Channel = r.Channel; r.WebhookEnv != "" {
		if options = (sinks.SlackOptions{WebhookURL: os.Getenv(r.WebhookEnv)}); options.WebhookURL == "" {
			return nil, fmt.Errorf("a route's webhook is in %s, which is not set", r.WebhookEnv)
		}
	}
	sink, err := sinks.NewSlack(options)
	if err != nil {
		return nil, fmt.Errorf("the route to %s: %w", r.Name(), err)
	}
	return sink, nil
}
