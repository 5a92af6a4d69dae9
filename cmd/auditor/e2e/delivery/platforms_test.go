package delivery_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"auditor/cmd/auditor/e2e/internal/e2e"
)

func wantOneFinding(t *testing.T, kubeconfig string, args ...string) {
	t.Helper()
	args = append([]string{"run", "--dry-run", "--checks", "dangling-owner", "-o", "json"}, args...)
	if r := e2e.Run(t, []string{"KUBECONFIG=" + kubeconfig}, args...).Exits(t, 0).Report(t); len(r.Findings) != 1 {
		t.Errorf("got the findings %q, want one", e2e.Findings(r.Findings))
	}
}

func idToken(expires time.Time) string {
	return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp": %d}`, expires.Unix())) + ".c2ln"
}

func TestAnOIDCKubeconfigSignsInAndIsRefreshed(t *testing.T) {
	fresh := idToken(time.Now().Add(time.Hour))
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path == "/.well-known/openid-configuration":
			fmt.Fprintf(w, `{"token_endpoint": "https://%s/token"}`, r.Host)
		case r.URL.Path == "/token" && r.FormValue("refresh_token") == "first":
			fmt.Fprintf(w, `{"access_token": "a", "token_type": "Bearer", "refresh_token": "second", "id_token": %q}`, fresh)
		case r.Header.Get("Authorization") == "Bearer "+fresh:
			littered(1)(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	kubeconfig := filepath.Join(t.TempDir(), "config")
	err := os.WriteFile(kubeconfig, fmt.Appendf(nil, `
current-context: c
contexts: [{name: c, context: {cluster: c, user: u}}]
clusters: [{name: c, cluster: {server: %[1]q, certificate-authority-data: %[2]q}}]
users:
  - name: u
    user:
      auth-provider:
        name: oidc
        config: {idp-issuer-url: %[1]q, idp-certificate-authority-data: %[2]q, client-id: auditor, refresh-token: first, id-token: %[3]q}
`, server.URL, authority, idToken(time.Now().Add(-time.Hour))), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	wantOneFinding(t, kubeconfig)
	// The issuer has spent the first refresh token, so kubectl needs the second.
	if kept, err := os.ReadFile(kubeconfig); err != nil || !strings.Contains(string(kept), "refresh-token: second") {
		t.Errorf("the kubeconfig lacks the new refresh token: %v", err)
	}
}

// Until a mesh's proxy is ready, it drops connections or answers 503. Four seconds are far more than three quick attempts.
func TestTheFirstRequestOutlastsAProxysStart(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"dropped":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"unavailable": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var first atomic.Pointer[time.Time]
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if first.CompareAndSwap(nil, new(time.Now())); time.Since(*first.Load()) < 4*time.Second {
					fail(w, r)
					return
				}
				littered(1)(w, r)
			}))
			defer server.Close()
			wantOneFinding(t, os.DevNull, "--server", server.URL)
		})
	}
	t.Run("refused", func(t *testing.T) {
		t.Parallel()
		address := closedPort(t)
		server := &http.Server{Addr: address, Handler: littered(1), ReadHeaderTimeout: time.Minute}
		defer func() { _ = server.Close() }()
		time.AfterFunc(4*time.Second, func() { _ = server.ListenAndServe() }) // If it cannot listen, the run fails.
		wantOneFinding(t, os.DevNull, "--server", "http://"+address)
	})
}
