package sinks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"golang.org/x/time/rate"

	"auditor/sinks/internal/retry"
	"auditor/sinks/internal/slackmsg"
)

// hook is a URL that takes JSON, and is itself the credential.
type hook struct {
	name, url string
	secrets   secrets
	retries   retry.Policy
	// pace, if set, spaces the requests.
	pace *rate.Limiter
}

func newHook(name, address string) (hook, error) {
	address = strings.TrimSpace(address) // A Secret that was made from a file often ends in a newline.
	parsed, err := parseHTTP(address)
	if err != nil {
		return hook{}, fmt.Errorf("%s: %w", name, err)
	}
	return hook{name: name, url: address, secrets: webhookSecrets(address, parsed), retries: sinkRetries}, nil
}

// webhookSecrets holds a webhook's URL, and each part of it that is long enough to be the secret proper.
func webhookSecrets(address string, parsed *url.URL) secrets {
	const shortest = 8
	hidden := secrets{address, parsed.RawQuery}
	if last := path.Base(parsed.Path); len(last) >= shortest {
		hidden = append(hidden, parsed.Path, last)
	}
	for _, values := range parsed.Query() {
		if len(values[0]) >= shortest {
			hidden = append(hidden, values[0])
		}
	}
	password, _ := parsed.User.Password()
	return append(hidden, password)
}

func (h hook) post(ctx context.Context, body []byte, header http.Header) error {
	err := h.retries.Do(ctx, func(ctx context.Context) error {
		if h.pace != nil {
			if err := h.pace.Wait(ctx); err != nil {
				return err
			}
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(body))
		if err != nil {
			return withoutURL(err)
		}
		maps.Copy(request.Header, header)
		request.Header.Set("Content-Type", "application/json")
		response, err := strictClient{attemptTimeout, h.secrets}.Do(request)
		if err == nil {
			_ = response.Body.Close() // The status has said all.
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("post to %s: %w", h.name, h.secrets.redact(err))
	}
	return nil
}

// failure is a run's error as a channel may hear it. It is empty if the run succeeded.
func (s secrets) failure(run Delivery) string {
	if run.Err == nil {
		return ""
	}
	return cmp.Or(s.redactText(run.Err.Error()), "no reason was given")
}

func chatRun(run Delivery, hidden secrets) slackmsg.Run {
	return slackmsg.Run{Cluster: run.Cluster, Report: run.Report, Changes: run.Changes, URL: run.URL, Failure: hidden.failure(run)}
}
