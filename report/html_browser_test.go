package report_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"auditor/internal/testenv/testtools"
	"auditor/report"
)

// startBrowser runs the installed Chromium. Rod's own launcher is not used, since it may download a browser.
func startBrowser(t *testing.T) *rod.Browser {
	t.Helper()
	path := testtools.Path(t, "chromium")
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	// Unlike t.TempDir, this does not fail if one of the browser's children is still writing.
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	command := exec.CommandContext(t.Context(), path, append(args, "about:blank")...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = testtools.Patience
	log, err := command.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })

	browser := rod.New().ControlURL(devToolsAddress(t, log)).NoDefaultDevice()
	if err := browser.Connect(); err != nil {
		t.Fatal(err)
	}
	return browser
}

func devToolsAddress(t *testing.T, log io.Reader) string {
	t.Helper()
	var seen []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "DevTools listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
		seen = append(seen, lines.Text())
	}
	t.Fatalf("Chromium did not start:\n%s", strings.Join(seen, "\n"))
	return ""
}

// tab is an open report. Any error, policy violation, dialog or further request fails its test.
type tab struct {
	*rod.Page
	t   *testing.T
	url string
}

func openTab(t *testing.T, browser *rod.Browser, r *report.Report) tab {
	t.Helper()
	html := render(t, r, report.HTML, report.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) }))
	t.Cleanup(server.Close)
	page := browser.WithPanic(func(err any) { t.Fatal(err) }).MustPage()
	url := server.URL + "/"

	watched, stop := page.WithCancel()
	var watching sync.WaitGroup
	watching.Go(watched.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { t.Errorf("exception: %+v", e.ExceptionDetails.Exception) },
		func(e *proto.LogEntryAdded) { t.Errorf("console: %s", e.Entry.Text) },
		func(e *proto.PageJavascriptDialogOpening) { t.Errorf("dialog: %s", e.Message) },
		func(e *proto.NetworkRequestWillBeSent) {
			if e.Request.URL != url && e.Request.URL != "data:," {
				t.Errorf("request for %s", e.Request.URL)
			}
		},
	))
	t.Cleanup(func() {
		stop()
		watching.Wait()
		_ = page.Close()
	})
	opened := tab{page.Timeout(testtools.Patience), t, url}
	opened.MustSetViewport(1280, 900, 1, false).MustNavigate(url).MustWaitLoad()
	return opened
}

// expect waits until a JavaScript expression has the wanted value, as a string.
func (p tab) expect(expression, want string) {
	p.t.Helper()
	if err := p.Timeout(testtools.Patience / 2).Wait(rod.Eval(`want => String(`+expression+`) === want`, want)); err != nil {
		p.t.Fatalf("%s is %q, want %q", expression, p.MustEval(`() => String(`+expression+`)`).Str(), want)
	}
}

// expectListed waits until the findings' list shows exactly these objects.
func (p tab) expectListed(paths ...string) {
	p.t.Helper()
	p.expect(`[...document.querySelectorAll("#findings summary strong")].map(e => e.textContent)`, strings.Join(paths, ","))
}

func (p tab) text(selector string) string { return p.MustElement(selector).MustText() }

func (p tab) click(selector string) { p.MustElement(selector).MustClick() }

func (p tab) choose(filter, label string) {
	p.MustElement("select[name=" + filter + "]").MustSelect(label)
}

func (p tab) search(words string) {
	p.MustElement("input[name=q]").MustSelectAllText().MustInput(words)
}

func (p tab) call(request interface{ Call(proto.Client) error }) {
	p.t.Helper()
	if err := request.Call(p.Page); err != nil {
		p.t.Fatal(err)
	}
}

func (p tab) prefer(scheme string) {
	p.call(proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
}
