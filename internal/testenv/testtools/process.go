package testtools

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// Process is a child that logs to a file and, on Linux, dies with this process.
type Process struct {
	cmd  *exec.Cmd
	log  string
	done chan struct{}
}

// Launch starts cmd, and appends whatever output it has no writer for to the file log.
func Launch(cmd *exec.Cmd, log string) (*Process, error) {
	file, err := os.OpenFile(log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = file
	}
	if cmd.Stderr == nil {
		cmd.Stderr = file
	}
	dieWithParent(cmd)
	p := &Process{cmd: cmd, log: log, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The kernel ties the child to the thread that forked it, so that thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome is kept in ProcessState.
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", cmd.Path, err)
	}
	return p, nil
}

// Start launches cmd for the length of a test, and shows the end of its log if the test fails.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	name := filepath.Base(cmd.Path)
	p, err := Launch(cmd, filepath.Join(t.TempDir(), name+".log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			t.Logf("the log of %s ends:\n%s", name, p.tail())
		}
	})
	return p
}

// PID is the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to end.
func (p *Process) Wait() *os.ProcessState {
	<-p.done
	return p.cmd.ProcessState
}

// Log is all that the process has logged so far.
func (p *Process) Log() string {
	data, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func (p *Process) tail() string {
	log := p.Log()
	return log[max(0, len(log)-3000):]
}

// WaitUntil polls ready for up to [Patience], and gives up at once if the process ends.
func (p *Process) WaitUntil(ready func() error) error {
	var ended error
	err := Poll(Patience, func() error {
		select {
		case <-p.done:
			ended = fmt.Errorf("it ended with %s", p.cmd.ProcessState)
			return nil
		default:
			return ready()
		}
	})
	if ended != nil {
		err = ended
	}
	if err != nil {
		return fmt.Errorf("wait for %s: %w; its log ends:\n%s", filepath.Base(p.cmd.Path), err, p.tail())
	}
	return nil
}

// Kill ends the process at once. It does nothing to a nil or ended one.
func (p *Process) Kill() {
	if p == nil {
		return
	}
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.done
}

// Stop asks the process to end, and kills it if it has not done so in half a minute.
func (p *Process) Stop() {
	if p == nil {
		return
	}
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	select {
	case <-p.done:
	case <-time.After(30 * time.Second):
		p.Kill()
	}
}
