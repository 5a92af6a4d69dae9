package notify

import (
	"fmt"
	"strings"

	"auditor/sinks"
)

// Type is a kind of channel.
type Type string

// The kinds of channel. The empty type means Slack.
const (
	Slack   Type = "slack"
	Teams   Type = "teams"
	Webhook Type = "webhook"
)

// mainHooks holds the variable that turns on each main channel but Slack's.
var mainHooks = []struct {
	kind     Type
	variable string
}{{Teams, "TEAMS_WEBHOOK_URL"}, {Webhook, "AUDITOR_WEBHOOK_URL"}}

// hookSink posts to the URL that a variable holds.
func hookSink(kind Type, variable string, getenv func(string) string) (sink Sink, err error) {
	address := getenv(variable)
	switch {
	case strings.TrimSpace(address) == "":
		return nil, fmt.Errorf("a route's webhook is in %s, which is not set", variable)
	case kind == Teams:
		sink, err = sinks.NewTeams(address)
	case kind == Webhook:
		sink, err = sinks.NewWebhook(sinks.WebhookOptions{URL: address, Secret: getenv("AUDITOR_WEBHOOK_SECRET")})
	default:
		sink, err = sinks.NewSlack(sinks.SlackOptions{WebhookURL: address})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", variable, err)
	}
	return sink, nil
}
