// Package hookserver stands in for a Teams Workflows webhook and for the receiver of a generic one, on loopback.
// Each refuses what its documentation rules out, and fails the test.
package hookserver

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Signature is the secret part of a server's URL.
const Signature = "c2lnbmF0dXJlLW9mLXRoZS1ob29r"

// Server is one webhook.
type Server struct {
	URL string

	mu       sync.Mutex
	posts    []string
	arrivals []time.Time
	refusals []int
}

// Teams takes an Adaptive Card of at most 28 KB, four times a second:
// https://learn.microsoft.com/microsoftteams/platform/webhooks-and-connectors/how-to/add-incoming-webhook
// Its posts are the cards' text, with the address of each button.
func Teams(t testing.TB) *Server {
	return start(t, 28000, 4, func(_ http.Header, body []byte) (string, error) { return cardText(body) })
}

// Generic takes JSON of at most 1 MiB that is signed with the secret. Its posts are the bodies.
func Generic(t testing.TB, secret string) *Server {
	return start(t, 1<<20, 1000, func(header http.Header, body []byte) (string, error) {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		if header.Get("X-Auditor-Signature") != hex.EncodeToString(mac.Sum(nil)) || !json.Valid(body) {
			return "", errors.New("the body is not JSON, or its signature is wrong")
		}
		return string(body), nil
	})
}

func start(t testing.TB, maxBytes, perSecond int, read func(http.Header, []byte) (string, error)) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, readErr := io.ReadAll(r.Body)
		post, err := read(r.Header, body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.arrivals = append(s.arrivals, time.Now())
		switch n := len(s.arrivals); {
		case n > perSecond && time.Since(s.arrivals[n-1-perSecond]) < time.Second:
			http.Error(w, "throttled", http.StatusTooManyRequests)
		case len(s.refusals) > 0:
			http.Error(w, "refused "+r.URL.String()+" with "+Signature, s.refusals[0])
			s.refusals = s.refusals[1:]
		case readErr != nil || err != nil || len(body) > maxBytes || r.Method != http.MethodPost ||
			r.Header.Get("Content-Type") != "application/json":
			t.Errorf("a bad %s of %d bytes (%v): %.2000s", r.Method, len(body), errors.Join(readErr, err), body)
			w.WriteHeader(http.StatusBadRequest)
		default:
			s.posts = append(s.posts, post)
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/triggers/manual/paths/invoke?api-version=1&sig=" + Signature
	return s
}

// Refuse answers the next requests with these statuses, and with a text that repeats the URL.
func (s *Server) Refuse(statuses ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals = statuses
}

// Take returns what has been accepted since the last call.
func (s *Server) Take() (posts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	posts, s.posts = s.posts, nil
	return posts
}

type cardMessage struct {
	Type        string
	Attachments []struct {
		ContentType string
		Content     struct {
			Type, Version string
			Body          []struct {
				Type    string
				Inlines []struct{ Type, Text string }
			}
			Actions []struct{ Type, URL string }
		}
	}
}

// cardText accepts only the elements whose text Teams shows as it is.
func cardText(body []byte) (string, error) {
	var message cardMessage
	if err := json.Unmarshal(body, &message); err != nil || message.Type != "message" || len(message.Attachments) != 1 {
		return "", errors.Join(err, errors.New("not a message with one attachment"))
	}
	card := message.Attachments[0].Content
	if message.Attachments[0].ContentType != "application/vnd.microsoft.card.adaptive" || card.Type != "AdaptiveCard" || card.Version < "1.2" {
		return "", errors.New("not an Adaptive Card that can hold rich text")
	}
	var text strings.Builder
	for _, block := range card.Body {
		for _, run := range block.Inlines {
			if run.Type != "TextRun" || run.Text == "" || strings.Contains(run.Text, "{{DATE(") || strings.Contains(run.Text, "{{TIME(") {
				return "", fmt.Errorf("%+v is not plain text", run)
			}
			text.WriteString(run.Text)
		}
		if text.WriteString("\n"); block.Type != "RichTextBlock" || len(block.Inlines) == 0 {
			return "", fmt.Errorf("%+v is not rich text", block)
		}
	}
	for _, action := range card.Actions {
		text.WriteString(action.Type + " " + action.URL + "\n")
	}
	return text.String(), nil
}
