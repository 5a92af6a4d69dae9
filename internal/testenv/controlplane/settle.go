package controlplane

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"auditor/internal/testenv/testtools"
)

// Settle waits until the controllers, if they run, have acted on what was done so far:
// every deleted namespace has been swept, the collector has caught up, and workloads have stopped changing.
func (p *Plane) Settle(t testing.TB) {
	t.Helper()
	if p.controllers == nil {
		return
	}
	// The namespace controller waits five seconds before it acts, and sets conditions on what it cannot empty.
	testtools.Eventually(t, func() error {
		const unswept = `{{range .items}}{{if and .metadata.deletionTimestamp (not .status.conditions)}}{{.metadata.name}} {{end}}{{end}}`
		if names := p.Kubectl(t, "get", "namespaces", "-o", "go-template="+unswept); names != "" {
			return fmt.Errorf("namespaces not yet swept: %s", names)
		}
		return nil
	})
	kinds := strings.Join([]string{
		"configmaps", "serviceaccounts", "pods", "endpoints", "replicasets", "deployments", "statefulsets", "daemonsets", "jobs",
	}, ",")
	versions := func() string {
		return p.Kubectl(t, "get", kinds, "--all-namespaces", "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	testtools.Eventually(t, func() error {
		before := versions()
		if err := p.awaitCollector(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(500 * time.Millisecond)
		if versions() != before {
			return errors.New("the controllers are at work")
		}
		return nil
	})
}
