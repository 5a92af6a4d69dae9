package sinks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/slack-go/slack"

	"auditor/report"
	"auditor/sinks/internal/retry"
	"auditor/sinks/internal/slackmsg"
)

// ErrUploadFailed means that the message was posted, and only its HTML file is missing. Do not post it again.
var ErrUploadFailed = errors.New("the message was posted, but its HTML report could not be attached")

// SlackOptions holds a webhook, or a bot token and a channel. Given all three, the token is used.
type SlackOptions struct {
	WebhookURL string
	Token      string
	// Channel is a name or an ID.
	Channel string
	// APIURL replaces https://slack.com/api/.
	APIURL string
}

// Slack is a [Sink] that posts to one channel.
type Slack struct {
	// Either webhook is set, or token, channel and apiURL are.
	webhook                string
	token, channel, apiURL string
	secrets                secrets
	retries                retry.Policy
}

// NewSlack checks the options, and contacts nothing.
func NewSlack(options SlackOptions) (*Slack, error) {
	// A Secret that was made from a file often ends in a newline.
	webhook, token := strings.TrimSpace(options.WebhookURL), strings.TrimSpace(options.Token)
	channel := strings.TrimSpace(options.Channel)
	switch {
	case token != "" && channel != "":
		return newBot(token, channel, cmp.Or(strings.TrimSpace(options.APIURL), slack.APIURL))
	case channel != "":
		return nil, fmt.Errorf("posting to the Slack channel %s needs a bot token (SLACK_BOT_TOKEN): "+
			"a webhook cannot choose its channel", channel)
	case webhook != "":
		return newWebhook(webhook)
	case token != "":
		return nil, errors.New("a Slack bot token needs a channel (--slack-channel)")
	}
	return nil, errors.New("posting to Slack needs SLACK_WEBHOOK_URL, or SLACK_BOT_TOKEN and a channel")
}

func newBot(token, channel, apiURL string) (*Slack, error) {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return nil, errors.New("the Slack bot token holds a space or a character that no token has")
	}
	if _, err := parseHTTP(apiURL); err != nil {
		return nil, fmt.Errorf("the Slack API URL: %w", err)
	}
	apiURL = strings.TrimRight(apiURL, "/") + "/"
	return &Slack{token: token, channel: channel, apiURL: apiURL, secrets: secrets{token}, retries: sinkRetries}, nil
}

func newWebhook(webhook string) (*Slack, error) {
	address, err := parseHTTP(webhook)
	if err != nil {
		return nil, fmt.Errorf("the Slack webhook: %w", err)
	}
	return &Slack{webhook: webhook, secrets: webhookSecrets(webhook, address), retries: sinkRetries}, nil
}

// Publish posts the run's changes and its failure, or nothing if it has neither. With a bot token the HTML page follows
// in the message's thread; if only that fails, the error is [ErrUploadFailed].
func (s *Slack) Publish(ctx context.Context, run Delivery) error {
	if run.Changes.Empty() && run.Err == nil {
		return nil
	}
	posted, err := s.post(ctx, slackmsg.ForRun(chatRun(run, s.secrets)))
	if err != nil || s.webhook != "" || len(run.HTML) == 0 {
		return err
	}
	if err := s.upload(ctx, posted, run); err != nil {
		return fmt.Errorf("post to Slack channel %s: %w: %w", s.channel, ErrUploadFailed, s.secrets.redact(err))
	}
	return nil
}

// PublishDigest posts a digest, with a link to url unless that is empty.
func (s *Slack) PublishDigest(ctx context.Context, digest *report.Digest, url string) error {
	_, err := s.post(ctx, slackmsg.ForDigest(digest, url))
	return err
}

// thread locates a message. A webhook's answer has none.
type thread struct{ channelID, timestamp string }

func (s *Slack) post(ctx context.Context, message slackmsg.Message) (posted thread, err error) {
	if s.webhook != "" {
		if err := s.retries.Do(ctx, func(ctx context.Context) error { return s.postWebhook(ctx, message) }); err != nil {
			return thread{}, fmt.Errorf("post to the Slack webhook: %w", s.secrets.redact(err))
		}
		return thread{}, nil
	}
	err = s.retries.Do(ctx, func(ctx context.Context) (err error) {
		posted.channelID, posted.timestamp, err = s.api(attemptTimeout).PostMessageContext(ctx, s.channel,
			slack.MsgOptionText(message.Text, false), slack.MsgOptionBlocks(message.Blocks...),
			slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
		// The library takes a refusal that gives no reason for a success.
		if err == nil && posted.timestamp == "" {
			return errors.New("the answer does not confirm the message")
		}
		return slackFault(err)
	})
	if err != nil {
		return thread{}, fmt.Errorf("post to Slack channel %s: %w", s.channel, s.secrets.redact(err))
	}
	return posted, nil
}

func (s *Slack) postWebhook(ctx context.Context, message slackmsg.Message) error {
	strict := strictClient{attemptTimeout, s.secrets}
	client := &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := strict.Do(request)
		if err == nil {
			response.StatusCode = http.StatusOK // Relays answer 202 or 204, which the library would call a failure.
		}
		return response, err
	})}
	return withoutURL(slack.PostWebhookCustomHTTPContext(ctx, s.webhook, client, &slack.WebhookMessage{
		Text: message.Text, Blocks: &slack.Blocks{BlockSet: message.Blocks}, UnfurlLinks: new(false), UnfurlMedia: new(false),
	}))
}

func (s *Slack) upload(ctx context.Context, to thread, run Delivery) error {
	name := "auditor-" + strings.Map(fileNameRune, run.Cluster) + ".html"
	return s.retries.Do(ctx, func(ctx context.Context) error {
		_, err := s.api(s.retries.Deadline).UploadFileContext(ctx, slack.UploadFileParameters{
			Reader: bytes.NewReader(run.HTML), FileSize: len(run.HTML), Filename: name, Title: name,
			Channel: to.channelID, ThreadTimestamp: to.timestamp,
		})
		return slackFault(err)
	})
}

func (s *Slack) api(timeout time.Duration) *slack.Client {
	return slack.New(s.token, slack.OptionAPIURL(s.apiURL), slack.OptionHTTPClient(strictClient{timeout, s.secrets}))
}

func fileNameRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return '-'
}

var (
	passingSlackErrors = []string{"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
	slackHints         = map[string]string{
		"channel_not_found": "check the name, and invite the app if the channel is private",
		"not_in_channel":    "invite the app to the channel",
		"missing_scope":     "the token needs chat:write, and files:write to attach the report",
		"invalid_auth":      "check SLACK_BOT_TOKEN",
	}
)

// slackFault sorts the refusals that Slack sends with the status 200.
func slackFault(err error) error {
	refusal, ok := errors.AsType[slack.SlackErrorResponse](err)
	switch {
	case !ok:
		return err
	case slices.Contains(passingSlackErrors, refusal.Err):
		return retry.Again(err)
	case slackHints[refusal.Err] != "":
		return fmt.Errorf("%w (%s)", err, slackHints[refusal.Err])
	}
	return err
}
