package testtools

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAPortIsGivenOnce(t *testing.T) {
	port := FreePort(t)
	if claim(port) == nil {
		t.Errorf("port %d was reserved twice", port)
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		t.Fatal(err)
	}
	_ = listener.Close()
}

func TestWaitingEndsWithTheProcessAndQuotesItsLog(t *testing.T) {
	process := Start(t, exec.Command(os.Args[0], "-no-such-flag"))
	err := process.WaitUntil(func() error { return errors.New("not ready") })
	if err == nil || !strings.Contains(err.Error(), "exit status 2") || !strings.Contains(process.Log(), "no-such-flag") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingProgramNamesTheRemedy(t *testing.T) {
	if _, err := Find("no-such-program"); err == nil || !strings.Contains(err.Error(), "make tools") {
		t.Errorf("got %v", err)
	}
}
