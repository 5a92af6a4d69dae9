package sinks

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/push"

	"auditor/internal/metrics"
	"auditor/sinks/internal/retry"
)

const (
	pushJob = "auditor"
	// forgetTimeout is short, since the push itself is still to come.
	forgetTimeout = 3 * time.Second
)

// Pushgateway is a [Sink] that keeps each cluster's metrics in a Prometheus Pushgateway, under the job "auditor".
type Pushgateway struct {
	// address has no credentials and no trailing slash.
	address            string
	username, password string
	retries            retry.Policy
}

// PushgatewayOption adjusts [NewPushgateway].
type PushgatewayOption func(*Pushgateway)

// WithBasicAuth replaces the username and the password in the URL. Either is ignored if it is empty.
func WithBasicAuth(username, password string) PushgatewayOption {
	return func(p *Pushgateway) {
		// A Secret that was made from a file often ends in a newline.
		if username = strings.TrimRight(username, "\r\n"); username != "" {
			p.username = username
		}
		if password = strings.TrimRight(password, "\r\n"); password != "" {
			p.password = password
		}
	}
}

// NewPushgateway takes the gateway's base URL, which may have a path prefix and credentials. It contacts nothing.
func NewPushgateway(location string, options ...PushgatewayOption) (*Pushgateway, error) {
	if location = strings.TrimSpace(location); !strings.Contains(location, "://") {
		location = "http://" + location
	}
	address, err := parseHTTP(location)
	if err != nil {
		return nil, fmt.Errorf("the Pushgateway's URL: %w", err)
	}
	// An unescaped "/" in a password leaves the rest of it in the path.
	if address.RawQuery != "" || address.Fragment != "" || strings.Contains(address.Path, "@") {
		return nil, errors.New(`the Pushgateway's URL: it must have no query, and a "/", "?" or "#" in its password must be escaped`)
	}
	p := &Pushgateway{username: address.User.Username(), retries: sinkRetries}
	p.password, _ = address.User.Password()
	address.User, address.ForceQuery = nil, false
	p.address = strings.TrimSuffix(strings.TrimRight(address.String(), "/"), "/metrics")
	for _, option := range options {
		option(p)
	}
	return p, nil
}

// Publish replaces the cluster's metrics. A failed run replaces only what it knows, so the time of the last success
// stays, and so do the counts if it has no report. A narrowed run has a group of its own, with the label "narrowed".
func (p *Pushgateway) Publish(ctx context.Context, run Delivery) error {
	measured := metrics.Run{Cluster: run.Cluster, Report: run.Report, Finished: run.Finished, Duration: run.Duration, Err: run.Err}
	if run.Formerly != "" && measured.Succeeded() {
		// A group never expires, so that failure would be an alert for ever. If this fails, the next run tries again.
		_ = p.group(run.Formerly, run.Narrowed, forgetTimeout).Delete()
	}
	pusher := p.group(run.Cluster, run.Narrowed, attemptTimeout).Gatherer(metrics.ForPush(measured))
	send := pusher.AddContext
	if measured.Succeeded() {
		send = pusher.PushContext
	}
	if err := p.retries.Do(ctx, send); err != nil {
		return fmt.Errorf("push metrics to %s: %w", p.address, p.secrets().redact(err))
	}
	return nil
}

func (p *Pushgateway) group(cluster, narrowed string, timeout time.Duration) *push.Pusher {
	pusher := push.New(p.address, pushJob).Grouping("cluster", cluster).Client(groupClient{strictClient{timeout, p.secrets()}})
	if narrowed != "" {
		pusher.Grouping("narrowed", narrowed)
	}
	if p.username != "" || p.password != "" {
		pusher.BasicAuth(p.username, p.password)
	}
	return pusher
}

func (p *Pushgateway) secrets() secrets {
	if p.username == "" && p.password == "" {
		return nil
	}
	return secrets{p.password, base64.StdEncoding.EncodeToString([]byte(p.username + ":" + p.password))}
}

// groupClient mends the library's encoding of a space in the cluster's name, which the gateway would read as "+".
type groupClient struct{ strictClient }

func (g groupClient) Do(request *http.Request) (*http.Response, error) {
	escaped := request.URL.EscapedPath()
	group := max(0, strings.Index(escaped, "/metrics/job/"))
	escaped = escaped[:group] + strings.ReplaceAll(escaped[group:], "+", "%20")
	path, err := url.PathUnescape(escaped)
	if err != nil {
		return nil, err
	}
	request.URL.Path, request.URL.RawPath = path, escaped
	return g.strictClient.Do(request)
}
