package notify_test

import (
	"slices"
	"testing"

	"auditor/cmd/auditor/internal/notify"
)

func TestWhichChannelsAreSetUp(t *testing.T) {
	type env = map[string]string
	const hook = "http://127.0.0.1:1/hook"
	token := env{"SLACK_BOT_TOKEN": "token"}
	byName, byHook := []notify.Route{{Channel: "#shop"}}, []notify.Route{{WebhookEnv: "SHOP"}}
	for name, c := range map[string]struct {
		env    env
		flag   string
		routes []notify.Route
		want   []string
	}{
		"nothing":                  {},
		"a webhook":                {env: env{"SLACK_WEBHOOK_URL": hook}, want: []string{"the main channel"}},
		"a token and a channel":    {token, "#ops", byName, []string{"the main channel", "#shop"}},
		"a token for routes alone": {token, "", byName, []string{"#shop"}},
		"a token for nothing":      {token, "", nil, []string{"broken: the main channel"}},
		"a route with no token":    {nil, "", byName, []string{"broken: #shop"}},
		"a route's webhook":        {env{"SHOP": hook}, "", byHook, []string{"$SHOP"}},
		"a route's unset webhook":  {token, "", byHook, []string{"broken: $SHOP"}},
	} {
		var got []string
		for _, channel := range notify.Channels(notify.Options{SlackChannel: c.flag}, c.routes, func(key string) string { return c.env[key] }) {
			if channel.SetupErr != nil {
				got = append(got, "broken: "+channel.String())
			} else {
				got = append(got, channel.String())
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
