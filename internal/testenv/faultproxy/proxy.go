// Package faultproxy sits on loopback between a client and a test's API server, and breaks the requests it is told to.
package faultproxy

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

// Proxy forwards requests, with their own credentials, to an API server. It speaks HTTP/2, as the real one does.
type Proxy struct {
	// Kubeconfig is the path of an administrator's kubeconfig that points at the proxy.
	Kubeconfig string

	config   *rest.Config
	listener *listener
	upstream httputil.ReverseProxy

	mu       sync.Mutex
	rules    []Rule
	matches  []int
	requests []Request
}

// Start runs a proxy with no rules for the length of a test. Several may share a plane.
func Start(t testing.TB, plane *controlplane.Plane) *Proxy {
	t.Helper()
	p := &Proxy{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), config: plane.Config()}
	target, err := url.Parse(p.config.Host)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(p.config.CAData)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableCompression: true}
	quiet := log.New(io.Discard, "", 0)
	p.upstream = httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: transport,
		ErrorLog:  quiet,
		// An absent server sends no answer, where a proxy would send a 502.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	if p.listener, err = listen(fmt.Sprintf("127.0.0.1:%d", testtools.FreePort(t))); err != nil {
		t.Fatal(err)
	}
	server := &httptest.Server{
		Listener: p.listener, EnableHTTP2: true,
		Config: &http.Server{Handler: http.HandlerFunc(p.serve), ErrorLog: quiet},
	}
	server.StartTLS()
	t.Cleanup(func() {
		server.Close()
		transport.CloseIdleConnections()
		if err := p.listener.failure(); err != nil {
			t.Errorf("the fault proxy could not listen again: %v", err)
		}
	})
	p.config.Host = server.URL
	p.config.CAData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := controlplane.WriteKubeconfig(p.Kubeconfig, p.config); err != nil {
		t.Fatal(err)
	}
	return p
}

// Config is an administrator's unthrottled client configuration that points at the proxy.
func (p *Proxy) Config() *rest.Config { return rest.CopyConfig(p.config) }

// Set begins a run: it replaces the rules, forgets the recorded requests, and ends any outage.
func (p *Proxy) Set(rules ...Rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules, p.matches, p.requests = slices.Clone(rules), make([]int, len(rules)), nil
	p.listener.restore()
}

// Requests returns what has arrived since [Proxy.Set], in order.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Count is the number of recorded requests that match.
func (p *Proxy) Count(match Match) int {
	return len(slices.DeleteFunc(p.Requests(), func(r Request) bool { return !match.matches(r) }))
}

// Faulted returns the recorded requests that a rule was applied to.
func (p *Proxy) Faulted() []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return r.Fault == "" })
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	request := describe(r)
	p.record(request).apply(exchange{proxy: p, request: request, w: w, r: r})
}

// record notes a request and picks its fault. Every rule counts its matches, and the first that is due wins.
func (p *Proxy) record(request Request) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	fault := Fault{apply: exchange.forward}
	for i, rule := range p.rules {
		if !rule.matches(request) {
			continue
		}
		p.matches[i]++
		if fault.name == "" && rule.due(p.matches[i]) {
			fault = rule.Fault
		}
	}
	request.Fault = fault.name
	p.requests = append(p.requests, request)
	return fault
}
