// Package cli_test runs the scripts in testdata, which need only Go.
package cli_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"auditor/cmd/auditor/internal/cli"
	"auditor/internal/testenv/testtools"
)

// prompt is far more than a failure takes, and less than one request's own time limit.
const prompt = time.Minute

func TestMain(m *testing.M) {
	auditor := func() { os.Exit(cli.Main()) }
	testscript.Main(m, map[string]func(){"auditor": auditor, "kubectl-auditor": auditor})
}

func TestScripts(t *testing.T) {
	closed := strconv.Itoa(testtools.FreePort(t))
	servers := map[string]string{
		"CLOSED_PORT": closed, "CLOSED": "https://127.0.0.1:" + closed, "SILENT": silent(t),
		"EXPIRED": refusing(t, http.StatusUnauthorized), "ANONYMOUS": refusing(t, http.StatusForbidden),
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, address := range servers {
				env.Setenv(name, address)
			}
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("KUBECONFIG", filepath.Join(env.WorkDir, "kubeconfig"))
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("testdata", "shared")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "fails": fails, "terminal": terminal, "encode": encode, "expand": expand,
		},
	})
}

// silent accepts connections, through the listener's backlog, and never answers.
func silent(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return "https://" + listener.Addr().String()
}

// refusing answers as an API server does to a bad token (401) or to none (403), for which /version is public.
func refusing(t *testing.T, status int) string {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if status == http.StatusForbidden && r.URL.Path == "/version" {
			_, _ = io.WriteString(w, `{"major":"1","minor":"34"}`)
			return
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","message":"refused","code":`+strconv.Itoa(status)+`}`)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// exits CODE ARGS... runs auditor, and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("auditor", args[1:]...)
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// fails PATTERN ARGS... wants exit code 1, promptly, with one matching line on standard error and no other output.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	started := time.Now()
	exits(ts, false, append([]string{"1"}, args[1:]...))
	line := ts.ReadFile("stderr")
	switch {
	case time.Since(started) > prompt:
		ts.Fatalf("it took %s", time.Since(started))
	case ts.ReadFile("stdout") != "":
		ts.Fatalf("it wrote to standard output")
	case strings.Count(line, "\n") != 1 || !strings.HasPrefix(line, "auditor: "):
		ts.Fatalf("want one line on standard error")
	case !regexp.MustCompile(args[0]).MatchString(strings.TrimSpace(line)):
		ts.Fatalf("standard error does not match %q", args[0])
	}
}

// terminal COLUMNS ARGS... runs auditor on a terminal. What that shows is the next command's stdout.
func terminal(ts *testscript.TestScript, _ bool, args []string) {
	columns, err := strconv.ParseUint(args[0], 10, 16)
	ts.Check(err)
	cmd := exec.Command("auditor", args[1:]...)
	for _, name := range []string{"HOME", "KUBECONFIG", "GORACE", "TERM", "NO_COLOR"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	screen, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: 50})
	ts.Check(err)
	defer screen.Close()
	shown, _ := io.ReadAll(screen) // On Linux it ends with EIO.
	ts.Check(cmd.Wait())
	_, err = ts.Stdout().Write(bytes.ReplaceAll(shown, []byte("\r\n"), []byte("\n")))
	ts.Check(err)
}

// encode gzip|utf16 FROM TO copies a file. UTF-16 comes as from PowerShell, with a byte order mark and CRLF.
func encode(ts *testscript.TestScript, _ bool, args []string) {
	var out bytes.Buffer
	text := ts.ReadFile(args[1])
	var writer io.Writer = gzip.NewWriter(&out)
	if args[0] == "utf16" {
		writer = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Writer(&out)
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	_, err := io.WriteString(writer, text)
	ts.Check(errors.Join(err, writer.(io.Closer).Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), out.Bytes(), 0o600))
}

// expand FROM TO copies a file, with its variables filled in.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}
