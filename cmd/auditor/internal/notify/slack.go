package notify

import (
	"fmt"
	"strings"

	"auditor/sinks"
)

func slackBot(channel string, getenv func(string) string) sinks.SlackOptions {
	return sinks.SlackOptions{Token: getenv("SLACK_BOT_TOKEN"), APIURL: getenv("SLACK_API_URL"), Channel: channel}
}

// mainSlackChannel takes a token with no channel for a mistake, unless there are routes that may use it.
func mainSlackChannel(name string, hasRoutes bool, getenv func(string) string) (main Channel, wanted bool) {
	options := slackBot(name, getenv)
	options.WebhookURL = getenv("SLACK_WEBHOOK_URL")
	if strings.TrimSpace(options.WebhookURL+name) == "" && (hasRoutes || strings.TrimSpace(options.Token) == "") {
		return Channel{}, false
	}
	sink, err := sinks.NewSlack(options)
	if err != nil {
		return Channel{SetupErr: err}, true
	}
	return Channel{Sink: sink}, true
}

func routeSink(r *Route, getenv func(string) string) (Sink, error) {
	if r.WebhookEnv != "" {
		return hookSink(r.Type, r.WebhookEnv, getenv)
	}
	sink, err := sinks.NewSlack(slackBot(r.Channel, getenv))
	if err != nil {
		return nil, fmt.Errorf("the route to %s: %w", r.Destination(), err)
	}
	return sink, nil
}
