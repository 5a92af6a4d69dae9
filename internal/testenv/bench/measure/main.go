//go:build linux

// Command measure runs a program, and writes its wall time and CPU time in seconds and its peak memory in KiB to a file.
//
// On Linux a child's peak memory starts at its parent's, so the parent has to be a program as small as this one.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: measure RESULT-FILE PROGRAM [ARGUMENT]...")
	}
	runtime.LockOSThread() // The child dies with the thread that starts it.
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	wall, state := time.Since(start), cmd.ProcessState
	cpu, peak := state.UserTime()+state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss
	if err := os.WriteFile(os.Args[1], fmt.Appendln(nil, wall.Seconds(), cpu.Seconds(), peak), 0o600); err != nil {
		log.Fatal(err)
	}
}
