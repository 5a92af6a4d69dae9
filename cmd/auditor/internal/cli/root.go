// Package cli is the command line: flags in, a report and an exit code out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"auditor/internal/redact"
	"auditor/internal/termtext"
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

// The exit codes. 2 is left to a Go crash.
const (
	exitFailed   exitCode = 1
	exitGaps     exitCode = 3
	exitFindings exitCode = 4
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	klog.SetLogger(logr.Discard()) // What client-go would log is in the report's gaps.
	tuneCollector(clusterPace)
	limitMemory(memlimit.FromCgroup)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A later signal ends the process at once. An immediate one does not: timeout(1) sends each signal twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })

	root := newRoot(os.Args[0])
	prepareCompletion(root, os.Args[0], os.Args[1:])
	var code exitCode
	if err := root.ExecuteContext(ctx); err != nil && !errors.As(err, &code) {
		fmt.Fprintln(os.Stderr, "auditor:", oneLine(err))
		code = exitFailed
	}
	return int(code)
}

func oneLine(err error) string {
	text := redact.Text(err.Error())
	if plugin, failed := errors.AsType[*pluginError](err); failed && plugin.stderr != "" {
		text += "\nthe plugin said: " + plugin.stderr
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return termtext.Clean(strings.ReplaceAll(strings.Join(lines, "; "), "?; ", "? "))
}

// newRoot returns the command and its subcommands. program is the path that it was run by.
func newRoot(program string) *cobra.Command {
	root := &cobra.Command{
		Use:   "auditor",
		Short: "Find what Kubernetes leaves behind",
		Long: `auditor finds orphans, dangling owner references, stale leader-election locks and other leftovers,
and explains each. It deletes only when you ask, and takes a backup first.

A flag overrides the environment variable AUDITOR_<FLAG>, which overrides the config file.`,
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if strings.HasPrefix(filepath.Base(program), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl auditor"}
	}
	root.SetFlagErrorFunc(withFlagHint)
	root.AddCommand(newRun(), newDiff(), newExplain(), newPlan(), newApply(), newRestore(), newDigest(), newServe())
	root.AddCommand(newChecks(), newCatalog(), newVersion())
	for _, cmd := range root.Commands() {
		if slices.Contains([]string{"run", "plan", "restore", "serve"}, cmd.Name()) {
			addAllNamespacesFlag(cmd)
		}
		addCompletions(cmd)
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		// Otherwise an unknown shell gets the help, and exit code 0, in place of a script.
		completion.Args = cobra.ArbitraryArgs
		completion.RunE = func(*cobra.Command, []string) error { return errors.New("name a shell: bash, zsh, fish or powershell") }
	}
	return root
}
