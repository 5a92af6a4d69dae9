// Package browser drives Chromium through the HTML pages, as their readers would.
package browser

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-rod/rod"

	"auditor/internal/testenv/testtools"
)

// Start runs the installed Chromium. Rod's own launcher is not used, since it may download a browser.
func Start(t *testing.T) *rod.Browser {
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
