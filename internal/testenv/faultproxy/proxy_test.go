package faultproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

// Quick compaction and no cache let a real continue token expire.
var shared = controlplane.Shared{Options: controlplane.Options{
	APIServerFlags: []string{"--etcd-compaction-interval=1s", "--watch-cache=false"},
}}

func TestMain(m *testing.M) {
	code := m.Run()
	shared.Stop()
	os.Exit(code)
}

const namespaces = "/api/v1/namespaces"

type answer struct {
	code       int
	retryAfter string
	body       string
	err        error
}

func get(ctx context.Context, config *rest.Config, path, accept string) answer {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return answer{err: err}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, config.Host+path, nil)
	if err != nil {
		return answer{err: err}
	}
	request.Header.Set("Accept", accept)
	response, err := client.Do(request)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header.Get("Retry-After"), string(body), err}
}

func TestRulesPickTheirRequests(t *testing.T) {
	plane := shared.Get(t)
	proxy := Start(t, plane)
	hooked := make(chan Request, 1)
	list := Match{Verb: "list", Resource: "namespaces"}
	proxy.Set(
		Rule{Match: list, Nth: 2, Times: 2, Fault: TooManyRequests(0)},
		Rule{Match: list, Nth: 3, Times: 2, Fault: TooManyRequests(7)},
		Rule{Match: list, Nth: 5, Times: 1, Fault: InternalError()},
		Rule{Match: Match{Resource: "leases.coordination.k8s.io", Namespace: "default"}, Fault: Before(func(r Request) { hooked <- r })},
	)
	var got []string
	for range 6 {
		get(t.Context(), proxy.Config(), namespaces+"/default", "*/*")
		a := get(t.Context(), proxy.Config(), namespaces, "*/*")
		got = append(got, fmt.Sprintf("%d/%s", a.code, a.retryAfter))
	}
	if want := []string{"200/", "429/", "429/", "429/7", "500/", "200/"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if len(proxy.Requests()) != 12 || proxy.Count(list) != 6 || len(proxy.Faulted()) != 4 {
		t.Errorf("recorded %v", proxy.Requests())
	}
	plane.Kubectl(t, "--kubeconfig", proxy.Kubeconfig, "get", "lease/absent", "--ignore-not-found")
	if len(hooked) != 1 || (<-hooked).Name != "absent" {
		t.Error("the hook did not see the request")
	}
}

func TestForbiddenIsTheRealAnswer(t *testing.T) {
	plane := shared.Get(t)
	proxy, powerless := Start(t, plane), plane.Config()
	powerless.Impersonate.UserName = "admin" // The same name, without the group that grants everything.
	proxy.Set(Rule{Fault: Forbidden()})
	for _, path := range []string{"/api/v1/secrets", "/apis/apps/v1/namespaces/a/deployments/b", "/metrics"} {
		for _, accept := range []string{runtime.ContentTypeJSON, runtime.ContentTypeProtobuf} {
			if got, want := get(t.Context(), proxy.Config(), path, accept), get(t.Context(), powerless, path, accept); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
	}
}

func TestExpiredIsTheRealAnswer(t *testing.T) {
	plane := shared.Get(t)
	var page metav1.List
	if err := json.Unmarshal([]byte(plane.Kubectl(t, "get", "--raw", namespaces+"?limit=1")), &page); err != nil {
		t.Fatal(err)
	}
	next := namespaces + "?limit=1&continue=" + url.QueryEscape(page.Continue)
	proxy := Start(t, plane)
	proxy.Set(Rule{Match: Match{Continued: true}, Fault: Expired()})
	got := get(t.Context(), proxy.Config(), next, runtime.ContentTypeJSON)
	var want answer
	testtools.Eventually(t, func() error {
		if want = get(t.Context(), plane.Config(), next, runtime.ContentTypeJSON); want.code != http.StatusGone {
			return errors.New("the token has not expired")
		}
		return nil
	})
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBrokenBodies(t *testing.T) {
	proxy := Start(t, shared.Get(t))
	const path = namespaces + "/default"
	whole := get(t.Context(), proxy.Config(), path, "*/*").body
	half := whole[:len(whole)/2]

	proxy.Set(Rule{Fault: Cut(0.5)})
	if a := get(t.Context(), proxy.Config(), path, "*/*"); a.err == nil || !strings.HasPrefix(half, a.body) {
		t.Errorf("cut: %+v", a)
	}
	proxy.Set(Rule{Fault: Truncate(0.5)})
	if a := get(t.Context(), proxy.Config(), path, "*/*"); a.err != nil || a.body != half || half == "" {
		t.Errorf("truncated: %+v", a)
	}
	for _, fraction := range []float64{0, 0.5} {
		proxy.Set(Rule{Fault: Stall(fraction)})
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		if a := get(ctx, proxy.Config(), path, "*/*"); !errors.Is(a.err, context.DeadlineExceeded) {
			t.Errorf("stalled: %+v", a)
		}
		cancel()
	}
}

func TestOutages(t *testing.T) {
	proxy := Start(t, shared.Get(t))
	try := func() error { return get(t.Context(), proxy.Config(), namespaces, "*/*").err }
	for want, fault := range map[syscall.Errno]func(time.Duration) Fault{syscall.ECONNREFUSED: Refuse, syscall.ECONNRESET: Reset} {
		proxy.Set(Rule{Times: 1, Fault: fault(time.Hour)})
		if try() == nil {
			t.Errorf("%v: the request was answered", want)
		}
		conn, err := net.Dial("tcp", proxy.listener.Addr().String())
		if err == nil {
			_, err = conn.Read(make([]byte, 1))
			_ = conn.Close()
		}
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		proxy.Set(Rule{Times: 1, Fault: fault(50 * time.Millisecond)})
		testtools.Eventually(t, try)
		if len(proxy.Faulted()) != 1 {
			t.Errorf("%v: recorded %v", want, proxy.Requests())
		}
	}
}
