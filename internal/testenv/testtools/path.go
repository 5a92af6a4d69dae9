// Package testtools finds, starts and waits for the programs that tests run against.
package testtools

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Root is the top folder of the checkout.
var Root = sync.OnceValue(func() string {
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		return filepath.Join(file, "..", "..", "..", "..")
	}
	// A -trimpath build knows no source path.
	start, _ := os.Getwd()
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return start
})

// folders lists where `make tools` puts programs.
func folders() []string {
	return []string{
		filepath.Join(Root(), ".tools", "env", "bin"),
		filepath.Join(Root(), ".tools", "debian", "usr", "bin"),
	}
}

// SearchPath is PATH with the checkout's tools in front.
func SearchPath() string {
	return strings.Join(append(folders(), os.Getenv("PATH")), string(os.PathListSeparator))
}

// Find locates a program among the checkout's tools, or else on PATH.
func Find(name string) (string, error) {
	for _, folder := range folders() {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("find %s (run `make tools`): %w", name, err)
	}
	return path, nil
}

// FindOldest locates a server of the oldest supported Kubernetes. PATH is not searched: its version could be any.
func FindOldest(name string) (string, error) {
	path, err := exec.LookPath(filepath.Join(Root(), ".tools", "oldest", "bin", name))
	if err != nil {
		return "", fmt.Errorf("find the oldest supported %s (run `make tools`): %w", name, err)
	}
	return path, nil
}

// Path is [Find] for a test, which is skipped under -short and otherwise fails if the program is missing.
func Path(t testing.TB, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short: needs %s", name)
	}
	path, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
