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

func routeSlackSink(r *Route, getenv func(string) string) (Sink, error) {
	options := slackBot(r.Channel, getenv)
	if r.WebhookEnv != "" {
		if options = (sinks.SlackOptions{WebhookURL: getenv(r.WebhookEnv)}); options.WebhookURL == "" {
			return nil, fmt.Errorf("a route's webhook is in %s, which is not set", r.WebhookEnv)
		}
	}
	sink, err := sinks.NewSlack(options)
	if err != nil {
		return nil, fmt.Errorf("the route to %s: %w", r.Name(), err)
	}
	return sink, nil
}
