package sinks

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"time"

	"auditor/report"
	"auditor/sinks/internal/hookmsg"
)

// WebhookOptions says where a [Webhook] posts.
type WebhookOptions struct {
	URL string
	// Secret, if set, signs each body: the header X-Auditor-Signature holds its HMAC-SHA256, in hex.
	Secret string
}

// Webhook is a [Sink] that posts versioned JSON, for a program to read.
type Webhook struct {
	hook   hook
	secret string
}

// NewWebhook checks the options, and contacts nothing.
func NewWebhook(options WebhookOptions) (*Webhook, error) {
	h, err := newHook("the webhook", options.URL)
	if err != nil {
		return nil, err
	}
	secret := strings.TrimRight(options.Secret, "\r\n")
	h.secrets = append(h.secrets, secret)
	return &Webhook{h, secret}, nil
}

// Publish posts the run's changes and its failure, or nothing if it has neither. Many changes take several requests.
func (w *Webhook) Publish(ctx context.Context, run Delivery) error {
	if run.Changes.Empty() && run.Err == nil {
		return nil
	}
	content := hookmsg.Run{
		Cluster: run.Cluster, Report: run.Report, Changes: run.Changes, URL: run.URL, Failure: w.hook.secrets.failure(run), SentAt: time.Now(),
	}
	return hookmsg.ForRun(content, func(body []byte) error { return w.post(ctx, body) })
}

// PublishDigest posts a digest, with url unless that is empty.
func (w *Webhook) PublishDigest(ctx context.Context, digest *report.Digest, url string) error {
	body, err := hookmsg.ForDigest(digest, url, time.Now())
	if err != nil {
		return fmt.Errorf("write the digest for the webhook: %w", err)
	}
	return w.post(ctx, body)
}

func (w *Webhook) post(ctx context.Context, body []byte) error {
	header := http.Header{}
	if w.secret != "" {
		mac := hmac.New(sha256.New, []byte(w.secret))
		mac.Write(body)
		header.Set("X-Auditor-Signature", hex.EncodeToString(mac.Sum(nil)))
	}
	return w.hook.post(ctx, body, header)
}
