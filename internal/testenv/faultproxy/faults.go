package faultproxy

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// Fault is what to do in place of plainly forwarding a request.
type Fault struct {
	name  string
	apply func(exchange)
}

func (f Fault) String() string { return f.name }

// TooManyRequests answers 429 in plain text, as priority and fairness does. With 0 it sends no Retry-After.
func TooManyRequests(retryAfterSeconds int) Fault {
	return Fault{fmt.Sprintf("429, retry after %d", retryAfterSeconds), func(e exchange) {
		if retryAfterSeconds > 0 {
			e.w.Header().Set("Retry-After", strconv.Itoa(retryAfterSeconds))
		}
		http.Error(e.w, "Too many requests, please try again later.", http.StatusTooManyRequests)
	}}
}

// Status answers with the given error.
func Status(err *apierrors.StatusError) Fault {
	return Fault{strconv.Itoa(int(err.ErrStatus.Code)), func(e exchange) { e.fail(err) }}
}

// InternalError answers 500.
func InternalError() Fault {
	return Status(apierrors.NewInternalError(errors.New("etcdserver: leader changed")))
}

// Forbidden answers 403, as RBAC does.
func Forbidden() Fault {
	return Fault{"403", func(e exchange) {
		r := e.request
		resource, scope := schema.ParseGroupResource(r.Resource), "at the cluster scope"
		if r.Namespace != "" {
			scope = fmt.Sprintf("in the namespace %q", r.Namespace)
		}
		denied := fmt.Sprintf("resource %q in API group %q %s", resource.Resource, resource.Group, scope)
		if r.Resource == "" {
			denied = fmt.Sprintf("path %q", r.Path)
		}
		e.fail(apierrors.NewForbidden(resource, r.Name, fmt.Errorf("%s %q cannot %s %s", "User", "admin", r.Verb, denied)))
	}}
}

const expiredMessage = "The provided continue parameter is too old to display a consistent list result. " +
	"You can start a new list without the continue parameter, or use the continue token in this response to retrieve " +
	"the remainder of the results. Continuing with the provided token results in an inconsistent list - objects that " +
	"were created, modified, or deleted between the time the first chunk was returned and now may show up in the list."

// Expired answers 410 as the server does after a compaction, with a token that resumes at the same key.
// A request with no continue token is forwarded, so use it with [Match.Continued].
func Expired() Fault {
	return Fault{"410", func(e exchange) {
		var token struct {
			Version         string `json:"v"`
			ResourceVersion int64  `json:"rv"`
			Start           string `json:"start"`
		}
		data, err := base64.RawURLEncoding.DecodeString(e.request.Query.Get("continue"))
		if err != nil || json.Unmarshal(data, &token) != nil {
			e.forward()
			return
		}
		token.ResourceVersion = -1    // The server reads this as "the latest".
		data, _ = json.Marshal(token) // Strings and numbers always encode.
		expired := apierrors.NewResourceExpired(expiredMessage)
		expired.ErrStatus.Continue = base64.RawURLEncoding.EncodeToString(data)
		e.fail(expired)
	}}
}

// Cut sends that fraction of the real response's body, and breaks the stream.
func Cut(fraction float64) Fault {
	return Fault{fmt.Sprintf("cut at %.2f", fraction), func(e exchange) {
		e.sendPart(fraction)
		panic(http.ErrAbortHandler)
	}}
}

// Truncate is [Cut] with a clean end of stream, so that only the body itself shows that something is missing.
func Truncate(fraction float64) Fault {
	return Fault{fmt.Sprintf("truncated at %.2f", fraction), func(e exchange) {
		e.r.Header.Del("Accept-Encoding") // A gzip trailer would give it away.
		e.sendPart(fraction)
	}}
}

// Stall sends that fraction of the real response's body, or with 0 not even headers, and hangs until the client leaves.
func Stall(fraction float64) Fault {
	return Fault{fmt.Sprintf("stalled at %.2f", fraction), func(e exchange) {
		if fraction > 0 {
			e.sendPart(fraction)
		}
		<-e.r.Context().Done()
		panic(http.ErrAbortHandler)
	}}
}

// Refuse drops every connection and refuses new ones for a while, as a restarting server does.
func Refuse(length time.Duration) Fault { return outage("refused", length, true) }

// Reset drops every connection and resets new ones for a while, as a load balancer with no backend does.
func Reset(length time.Duration) Fault { return outage("reset", length, false) }

func outage(name string, length time.Duration, refuse bool) Fault {
	return Fault{fmt.Sprintf("%s for %s", name, length), func(e exchange) {
		e.proxy.listener.interrupt(length, refuse)
		panic(http.ErrAbortHandler)
	}}
}

// Before runs hook, outside the test's goroutine, and then forwards the request. Other requests go on meanwhile.
func Before(hook func(Request)) Fault {
	return Fault{"hook", func(e exchange) {
		hook(e.request)
		e.forward()
	}}
}

// Omit leaves one object out of a list, as if it were created just after.
func Omit(name string) Fault {
	return Fault{"omitted " + name, func(e exchange) {
		query := e.r.URL.Query()
		query.Set("fieldSelector", strings.TrimPrefix(query.Get("fieldSelector")+",metadata.name!="+name, ","))
		e.r.URL.RawQuery = query.Encode()
		e.forward()
	}}
}

// exchange is one request and its answer.
type exchange struct {
	proxy   *Proxy
	request Request
	w       http.ResponseWriter
	r       *http.Request
}

func (e exchange) forward() { e.proxy.upstream.ServeHTTP(e.w, e.r) }

// sendPart needs the whole response first, so it does not suit a watch. The request does take effect.
func (e exchange) sendPart(fraction float64) {
	whole := httptest.NewRecorder()
	e.proxy.upstream.ServeHTTP(whole, e.r)
	maps.Copy(e.w.Header(), whole.Header())
	e.w.Header().Del("Content-Length")
	e.w.WriteHeader(whole.Code)
	// Here and in fail, a write can only go wrong because the client has left.
	_, _ = e.w.Write(whole.Body.Next(int(fraction * float64(whole.Body.Len()))))
	_ = http.NewResponseController(e.w).Flush()
}

// fail sends a Status in the encoding that the client prefers.
func (e exchange) fail(err *apierrors.StatusError) {
	status := err.ErrStatus
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	if strings.HasPrefix(e.request.Accept, runtime.ContentTypeProtobuf) {
		e.w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
		e.w.WriteHeader(int(status.Code))
		_ = protobuf.NewSerializer(nil, nil).Encode(&status, e.w)
		return
	}
	e.w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	e.w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(e.w).Encode(status)
}
