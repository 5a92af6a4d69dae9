// Package check holds the checks, one to a file. A check describes; it never acts, and does no I/O.
package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/internal/spelling"
)

// All lists the checks in the order in which they run. One that defers to another's findings comes after it.
var All = []*Check{
	danglingOwner,
	invalidOwner,
	orphan,
	staleLeaderLock,
	sharedOwner,
	lostOwner,
	abandoned,
	unprunable,
	stuckDeletion,
	selectorOverlap,
	brokenReference,
	unused,
}

// Check finds one kind of fault.
type Check struct {
	Name string
	// Doc says in a sentence what it finds, and Spares what it deliberately does not.
	Doc    string
	Spares string
	// Reasons documents each reason code that it gives.
	Reasons []Reason
	// Bodies lists the kinds that it always needs in full. It may ask for more as it runs.
	Bodies []schema.GroupKind
	Run    func(*Pass)
}

// Reason is a variety of a check's fault.
type Reason struct{ Code, Doc string }

// Names lists the names of all checks.
func Names() []string {
	names := make([]string, len(All))
	for i, check := range All {
		names[i] = check.Name
	}
	return names
}

// Select returns the named checks in running order, or all of them if none is named.
func Select(names []string) ([]*Check, error) {
	for _, name := range names {
		if slices.Contains(Names(), name) {
			continue
		}
		if nearest, found := spelling.Nearest(name, Names()); found {
			return nil, fmt.Errorf("unknown check %q; did you mean %q?", name, nearest)
		}
		return nil, fmt.Errorf("unknown check %q; the checks are %s", name, strings.Join(Names(), ", "))
	}
	return slices.DeleteFunc(slices.Clone(All), func(check *Check) bool { return len(names) > 0 && !slices.Contains(names, check.Name) }), nil
}

// ReadsUsers reports whether any of the checks needs to know who uses what, and so has Pods read in full.
func ReadsUsers(checks []*Check) bool {
	return slices.ContainsFunc(checks, func(check *Check) bool { return slices.Contains(check.Bodies, graph.Pod) })
}
