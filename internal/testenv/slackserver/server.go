// Package slackserver is a stand-in for Slack on loopback, which enforces the limits and errors that Slack documents.
package slackserver

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The credentials that the server accepts, and the channels that it always has.
const (
	Token         = "xoxb-test-only-token"
	WebhookSecret = "testOnlyWebhookSecret"
	// Channel is the one that [Server.BotEnv] names, and WebhookChannel the one that the webhook posts to.
	Channel        = "audits"
	WebhookChannel = "webhook"
)

// The steps at which a [Fault] can strike.
const (
	Webhook        = "webhook"
	PostMessage    = "chat.postMessage"
	GetUploadURL   = "files.getUploadURLExternal"
	Upload         = "upload"
	CompleteUpload = "files.completeUploadExternal"
)

// Fault is a scripted answer to one request, which then has no other effect.
type Fault struct {
	// Status defaults to 200, with which the Web API's methods report most errors.
	Status int
	Error  string
	// RetryAfter is in seconds. Until then the step is refused, and a request for it fails the test.
	RetryAfter int
	// Hang answers nothing until the client gives up, and Drop closes the connection.
	Hang, Drop bool
}

// Server is one workspace, with one app and one webhook.
type Server struct {
	WebhookURL, APIURL string

	t         testing.TB
	url       string
	mutex     sync.Mutex
	channels  []string
	messages  []Message
	uploads   []*File
	faults    map[string][]Fault
	notBefore map[string]time.Time
	requests  map[string]int
}

// Start runs a server for the length of a test. The app is a member of [Channel] and of the channels given.
func Start(t testing.TB, channels ...string) *Server {
	s := &Server{
		t: t, channels: append([]string{Channel, WebhookChannel}, channels...),
		faults: map[string][]Fault{}, notBefore: map[string]time.Time{}, requests: map[string]int{},
	}
	mux := http.NewServeMux()
	mux.Handle("POST /services/T0/B0/{secret}", s.step(Webhook, s.webhook))
	mux.Handle("POST /api/"+PostMessage, s.step(PostMessage, method(s.postMessage)))
	mux.Handle("POST /api/"+GetUploadURL, s.step(GetUploadURL, method(s.getUploadURL)))
	mux.Handle("POST /api/upload/{id}", s.step(Upload, s.upload))
	mux.Handle("POST /api/"+CompleteUpload, s.step(CompleteUpload, method(s.completeUpload)))
	mux.Handle("POST /api/", method(func(*http.Request) answer { return answer{Error: "unknown_method"} }))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url, s.WebhookURL, s.APIURL = server.URL, server.URL+"/services/T0/B0/"+WebhookSecret, server.URL+"/api/"
	return s
}

// WebhookEnv points auditor at the webhook.
func (s *Server) WebhookEnv() []string { return []string{"SLACK_WEBHOOK_URL=" + s.WebhookURL} }

// BotEnv points auditor at the Web API and at [Channel].
func (s *Server) BotEnv() []string {
	return []string{"SLACK_BOT_TOKEN=" + Token, "SLACK_API_URL=" + s.APIURL, "AUDITOR_SLACK_CHANNEL=" + Channel}
}

// Fail answers the next requests for a step with the faults, one each.
func (s *Server) Fail(step string, faults ...Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults[step] = append(s.faults[step], faults...)
}

// Requests counts the requests for a step, refused ones too.
func (s *Server) Requests(step string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests[step]
}

// Messages returns what has been posted, oldest first.
func (s *Server) Messages() []Message {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.messages)
}

// step runs handle under the lock, unless a fault is waiting.
func (s *Server) step(name string, handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if fault, due := s.nextFault(name); due {
			fault.answer(name, w, r)
			return
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		handle(w, r)
	}
}

func (s *Server) nextFault(step string) (Fault, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests[step]++
	if wait := time.Until(s.notBefore[step]); wait > 0 {
		s.t.Errorf("%s was called %s before Retry-After allowed it", step, wait)
		return Fault{Status: http.StatusTooManyRequests, Error: "ratelimited", RetryAfter: int(wait.Seconds()) + 1}, true
	}
	if len(s.faults[step]) == 0 {
		return Fault{}, false
	}
	fault := s.faults[step][0]
	s.faults[step] = s.faults[step][1:]
	s.notBefore[step] = time.Now().Add(time.Duration(fault.RetryAfter) * time.Second)
	return fault, true
}

func (f Fault) answer(step string, w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice a client that leaves.
	if f.Hang {
		<-r.Context().Done()
	}
	if f.Hang || f.Drop {
		panic(http.ErrAbortHandler)
	}
	if f.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(f.RetryAfter))
	}
	w.WriteHeader(max(f.Status, http.StatusOK))
	if step == Webhook || step == Upload {
		fmt.Fprint(w, f.Error)
		return
	}
	_ = json.NewEncoder(w).Encode(answer{Error: f.Error}) // The client has left.
}

// answer is the Web API's reply to any method.
type answer struct {
	OK        bool      `json:"ok"`
	Error     string    `json:"error,omitempty"`
	Channel   string    `json:"channel,omitempty"`
	Timestamp string    `json:"ts,omitempty"`
	UploadURL string    `json:"upload_url,omitempty"`
	FileID    string    `json:"file_id,omitempty"`
	Files     []fileRef `json:"files,omitempty"`
}

func method(call func(*http.Request) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var reply answer
		switch token(r) {
		case Token:
			reply = call(r)
		case "":
			reply.Error = "not_authed"
		default:
			reply.Error = "invalid_auth"
		}
		reply.OK = reply.Error == ""
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply) // The client has left.
	}
}

func token(r *http.Request) string {
	if bearer, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); found {
		return bearer
	}
	return r.PostFormValue("token")
}

func channelID(index int) string { return fmt.Sprintf("C%08d", index) }

// findChannel takes a name, with or without "#", or an ID.
func (s *Server) findChannel(given string) (name, id string) {
	for i, name := range s.channels {
		if strings.TrimPrefix(given, "#") == strings.TrimPrefix(name, "#") || given == channelID(i) {
			return strings.TrimPrefix(name, "#"), channelID(i)
		}
	}
	return "", ""
}
