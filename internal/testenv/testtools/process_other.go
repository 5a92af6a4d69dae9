//go:build !linux

package testtools

import "os/exec"

// dieWithParent has no equivalent outside Linux, where only a test's cleanup ends its children.
func dieWithParent(*exec.Cmd) {}
