package sinks

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"auditor/internal/testenv/slackserver"
	"auditor/report"
)

func finding(severity report.Severity, name string) report.Finding {
	return report.Finding{
		Check: "orphan", Severity: severity, Status: report.New, Message: "Nothing controls it.",
		Object: report.Object{Kind: "Pod", Namespace: "shop", Name: name},
	}
}

func changed() Delivery {
	findings := []report.Finding{finding(report.Error, "web")}
	return Delivery{
		Cluster: "prod", Report: &report.Report{Findings: findings}, Changes: report.Changes{New: findings},
		HTML: []byte("<html>the report</html>"), URL: "https://reports.example/prod",
	}
}

func newSlack(t *testing.T, options SlackOptions) *Slack {
	sink, err := NewSlack(options)
	must(t, err)
	sink.retries.Pause = time.Millisecond
	return sink
}

func bot(t *testing.T, server *slackserver.Server) *Slack {
	return newSlack(t, SlackOptions{Token: slackserver.Token + "\n", Channel: "#" + slackserver.Channel, APIURL: server.APIURL})
}

// eachRoute runs a test by webhook and by token; step is the one that posts the message.
func eachRoute(t *testing.T, test func(t *testing.T, server *slackserver.Server, sink *Slack, step string)) {
	t.Run("webhook", func(t *testing.T) {
		t.Parallel()
		server := slackserver.Start(t)
		test(t, server, newSlack(t, SlackOptions{WebhookURL: server.WebhookURL + "\n"}), slackserver.Webhook)
	})
	t.Run("token", func(t *testing.T) {
		t.Parallel()
		server := slackserver.Start(t)
		test(t, server, bot(t, server), slackserver.PostMessage)
	})
}

func onlyMessage(t *testing.T, server *slackserver.Server) slackserver.Message {
	t.Helper()
	messages := server.Messages()
	if len(messages) != 1 {
		t.Fatalf("%d messages, want 1", len(messages))
	}
	return messages[0]
}

func wantRequests(t *testing.T, server *slackserver.Server, step string, want int) {
	t.Helper()
	if got := server.Requests(step); got != want {
		t.Errorf("%d requests for %s, want %d", got, step, want)
	}
}

func TestSlackPostsOnlyChanges(t *testing.T) {
	eachRoute(t, func(t *testing.T, server *slackserver.Server, sink *Slack, _ string) {
		quiet := changed()
		quiet.Changes = report.Changes{}
		must(t, sink.Publish(t.Context(), quiet))
		must(t, sink.Publish(t.Context(), changed()))
		wantText(t, onlyMessage(t, server).Body, "Audit of prod", "Pod shop/web", "<https://reports.example/prod|Open the report>")
	})
}

func TestSlackAttachesThePageInTheThread(t *testing.T) {
	server := slackserver.Start(t, "team")
	server.Fail(slackserver.Upload, slackserver.Fault{Status: http.StatusTooManyRequests, RetryAfter: 1})
	server.Fail(slackserver.CompleteUpload, slackserver.Fault{Error: "internal_error"})
	sink := newSlack(t, SlackOptions{
		WebhookURL: server.WebhookURL, Token: slackserver.Token, Channel: "team", APIURL: server.APIURL[:len(server.APIURL)-1],
	})
	must(t, sink.Publish(t.Context(), changed()))
	message := onlyMessage(t, server)
	if files := message.Files; message.Channel != "team" || len(files) != 1 || files[0].Name != "auditor-prod.html" ||
		string(files[0].Data) != string(changed().HTML) {
		t.Errorf("posted %+v", message)
	}
}

func TestSlackTellsAFailedUploadFromAFailedPost(t *testing.T) {
	for step, fault := range map[string]slackserver.Fault{
		slackserver.PostMessage:    {Error: "is_archived"},
		slackserver.GetUploadURL:   {Error: "missing_scope"},
		slackserver.Upload:         {Status: http.StatusForbidden, Error: "denied"},
		slackserver.CompleteUpload: {Error: "not_in_channel"},
	} {
		server := slackserver.Start(t)
		server.Fail(step, fault)
		err := bot(t, server).Publish(t.Context(), changed())
		wantError(t, err, fault.Error)
		if posted := len(server.Messages()) == 1; errors.Is(err, ErrUploadFailed) != posted || posted == (step == slackserver.PostMessage) {
			t.Errorf("%s: posted is %t, and the error is %v", step, posted, err)
		}
		wantRequests(t, server, step, 1)
	}
}

func TestSlackRetriesAndHonoursRetryAfter(t *testing.T) {
	eachRoute(t, func(t *testing.T, server *slackserver.Server, sink *Slack, step string) {
		server.Fail(step, slackserver.Fault{Status: http.StatusTooManyRequests, RetryAfter: 1},
			slackserver.Fault{Status: http.StatusTooManyRequests}, slackserver.Fault{Drop: true})
		must(t, sink.Publish(t.Context(), changed()))
		onlyMessage(t, server)
		wantRequests(t, server, step, 4)

		server.Fail(step, slackserver.Fault{Status: http.StatusTooManyRequests, RetryAfter: 3600})
		wantError(t, sink.Publish(t.Context(), changed()), "429", "1h0m0s", "past the deadline")
	})
}

func TestSlackHasItsOwnDeadline(t *testing.T) {
	eachRoute(t, func(t *testing.T, server *slackserver.Server, sink *Slack, step string) {
		server.Fail(step, slackserver.Fault{Hang: true})
		sink.retries.Deadline = 100 * time.Millisecond
		wantIs(t, sink.Publish(t.Context(), changed()), context.DeadlineExceeded)
	})
}

func TestSlackErrorsHoldNoCredential(t *testing.T) {
	eachRoute(t, func(t *testing.T, server *slackserver.Server, sink *Slack, step string) {
		secret := map[string]string{slackserver.Webhook: slackserver.WebhookSecret, slackserver.PostMessage: slackserver.Token}[step]
		echo, drop := slackserver.Fault{Status: http.StatusBadGateway, Error: "cannot forward " + secret}, slackserver.Fault{Drop: true}
		for want, faults := range map[string][]slackserver.Fault{
			"cannot forward [hidden]": {echo, echo, echo, echo},
			"tried 4 times":           {drop, drop, drop, drop},
			"channel_is_archived":     {{Status: http.StatusGone, Error: "channel_is_archived"}},
			"HTTP 302":                {{Status: http.StatusFound}},
		} {
			server.Fail(step, faults...)
			err := sink.Publish(t.Context(), changed())
			wantError(t, err, want)
			for ; err != nil; err = errors.Unwrap(err) {
				wantNone(t, err.Error(), secret)
			}
		}
	})
}

func TestSlackRefusals(t *testing.T) {
	server := slackserver.Start(t)
	for want, options := range map[string]SlackOptions{
		"invalid_auth":      {Token: "hunter2", Channel: slackserver.Channel, APIURL: server.APIURL},
		"channel_not_found": {Token: slackserver.Token, Channel: "nowhere", APIURL: server.APIURL},
		"no_service":        {WebhookURL: server.WebhookURL + "hunter2"},
	} {
		err := newSlack(t, options).Publish(t.Context(), changed())
		wantError(t, err, want)
		wantNone(t, err.Error(), "hunter2")
	}
	server.Fail(slackserver.PostMessage, slackserver.Fault{})
	wantError(t, bot(t, server).Publish(t.Context(), changed()), "does not confirm")
}

func TestBadSlackOptions(t *testing.T) {
	for want, options := range map[string]SlackOptions{
		"needs SLACK_WEBHOOK_URL": {},
		"needs a channel":         {Token: "hunter2"},
		"needs a bot token":       {WebhookURL: "https://host/hunter2", Channel: "team"},
		"Slack webhook":           {WebhookURL: "https://host/hunter2\x7f"},
		"holds a space":           {Token: "Bearer hunter2", Channel: "team"},
		"API URL":                 {Token: "hunter2", Channel: "team", APIURL: "host/api"},
	} {
		_, err := NewSlack(options)
		wantError(t, err, want)
		wantNone(t, err.Error(), "hunter2")
	}
}
