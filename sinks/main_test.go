package sinks

import (
	"crypto/rand"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/s3server"
)

var (
	sharedS3    s3server.Shared
	sharedPlane controlplane.Shared
)

func TestMain(m *testing.M) {
	if role := os.Getenv(childRole); role != "" {
		fmt.Fprintln(os.Stderr, runChild(role, os.Getenv(childStore)))
		os.Exit(1)
	}
	os.Setenv("KUBECONFIG", os.DevNull)
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	defer sharedS3.Stop()
	defer sharedPlane.Stop()
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

// wantText wants the parts in this order.
func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func wantNone(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func unique() string { return "t" + strings.ToLower(rand.Text()[:12]) }

// noise does not compress.
func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = io.ReadFull(mathrand.NewChaCha8([32]byte{seed}), data) // It cannot fail.
	return data
}

// interceptor stands between a client and a real server, which it reaches through next.
type interceptor func(w http.ResponseWriter, r *http.Request, next http.Handler)

func intercept(t *testing.T, target string, transport http.RoundTripper, handle interceptor) string {
	address, err := url.Parse(target)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.Transport = transport
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, proxy) }))
	t.Cleanup(server.Close)
	return server.URL
}

// loseAnswer lets a request take effect, and then drops the connection.
func loseAnswer(r *http.Request, next http.Handler) {
	next.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}
