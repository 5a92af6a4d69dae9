package audit_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"auditor/audit"
	"auditor/internal/testenv/dumptest"
)

// expiring is a context whose deadline passes when it is told to. Its Done never closes, so no timer plays a part.
type expiring struct {
	context.Context
	expired bool
}

func (c *expiring) Err() error {
	if c.expired {
		return context.DeadlineExceeded
	}
	return nil
}

func TestARunThatEndsInItsAllowRulesGivesNoReport(t *testing.T) {
	var cluster strings.Builder
	var options audit.Options
	for i := range 2000 { // No index narrows a pattern that has no literal part.
		cluster.WriteString(dumptest.Object("ConfigMap", fmt.Sprint("default/c", i), "", ""))
		options.Policy.Allow = append(options.Policy.Allow, audit.AllowRule{Reason: "needed", Names: []string{"*[x-z]*"}})
	}
	ctx := &expiring{Context: context.Background()}
	source := audit.Files([]string{"-"}, audit.FileOptions{Stdin: strings.NewReader(cluster.String()), Complete: true})
	options.DumpRead = func() { ctx.expired = true }
	result, err := audit.Run(ctx, source, options)
	if result != nil || !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "allow rules") {
		t.Errorf("got a result: %t, and the error %v", result != nil, err)
	}
}

func TestAPlanIsWholeAfterTheRunsContextIsCancelled(t *testing.T) {
	const claims = 2000
	var cluster strings.Builder
	for i := range claims {
		fmt.Fprintf(&cluster, `{"apiVersion":"v1","kind":"PersistentVolumeClaim","metadata":{"name":"c%d","namespace":"a","uid":"c%[1]d",`+
			`"creationTimestamp":"2020-01-01T00:00:00Z"},"spec":{"storageClassName":""},"status":{"phase":"Pending"}}`+"\n", i)
	}
	options := audit.Options{Prune: &audit.PruneOptions{}}
	for range 2600 { // No index narrows these, so one pass is more than the matcher does once its context has ended.
		options.Policy.Allow = append(options.Policy.Allow, audit.AllowRule{Reason: "needed", Namespaces: []string{"*[x-z]*"}})
	}
	options.Policy.Allow = append(options.Policy.Allow, audit.AllowRule{Reason: "needed", Names: []string{"c7"}})
	ctx, cancel := context.WithCancel(t.Context())
	result, err := audit.Run(ctx, dumptest.Source(cluster.String(), 0), options)
	if cancel(); err != nil {
		t.Fatal(err)
	}
	if plan, _ := result.Plan(); len(plan.Manual) != claims-1 {
		t.Errorf("%d manual steps, want one for each of the %d claims that no rule allows", len(plan.Manual), claims-1)
	}
}
