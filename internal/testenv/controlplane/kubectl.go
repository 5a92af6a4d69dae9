package controlplane

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"auditor/internal/testenv/testtools"
)

// Run runs a program in the plane's [Plane.Env] and returns its standard output. An error quotes its standard error.
func (p *Plane) Run(stdin, name string, args ...string) (string, error) {
	program, err := testtools.Find(name)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), testtools.Patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = p.Env(), 10*time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// Kubectl returns kubectl's standard output, trimmed, and fails the test if kubectl fails.
func (p *Plane) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	out, err := p.Run("", "kubectl", args...)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(out)
}

// Apply is `kubectl apply` of YAML documents. CRDs go first, and are established before the rest is applied.
func (p *Plane) Apply(t testing.TB, manifests string) {
	t.Helper()
	var definitions, rest []string
	for document := range strings.SplitSeq(manifests, "\n---\n") {
		if strings.Contains("\n"+document, "\nkind: CustomResourceDefinition") {
			definitions = append(definitions, document)
		} else if strings.TrimSpace(document) != "" {
			rest = append(rest, document)
		}
	}
	if len(definitions) > 0 {
		p.pipe(t, definitions, "apply", "--validate=false")
		p.pipe(t, definitions, "wait", "--for=condition=Established", "--timeout=2m")
	}
	if len(rest) > 0 {
		p.pipe(t, rest, "apply", "--validate=false")
	}
}

// pipe feeds documents to kubectl, and tries again while a new CRD is yet to get its status or reach discovery.
func (p *Plane) pipe(t testing.TB, documents []string, args ...string) {
	t.Helper()
	var err error
	_ = testtools.Poll(30*time.Second, func() error { // err keeps the last outcome.
		_, err = p.Run(strings.Join(documents, "\n---\n"), "kubectl", append(args, "-f", "-")...)
		if err != nil && (strings.Contains(err.Error(), "no matches for kind") || strings.Contains(err.Error(), "accessor error")) {
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// ServiceAccountKubeconfig returns the path of a kubeconfig with a token of an existing service account.
func (p *Plane) ServiceAccountKubeconfig(t testing.TB, namespace, name string) string {
	t.Helper()
	config := p.Config()
	config.BearerToken = p.Kubectl(t, "create", "token", name, "--namespace", namespace, "--duration", "24h")
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := WriteKubeconfig(path, config); err != nil {
		t.Fatal(err)
	}
	return path
}
