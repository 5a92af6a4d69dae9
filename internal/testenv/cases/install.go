package cases

import (
	_ "embed"
	"strings"
	"testing"

	"auditor/internal/testenv/controlplane"
)

//go:embed steps.bash
var stepFunctions string

// Install applies the cases, runs their steps, and waits until the controllers have reacted.
func Install(t testing.TB, plane *controlplane.Plane, cases ...Case) {
	t.Helper()
	manifests := make([]string, len(cases))
	for i, c := range cases {
		manifests[i] = c.Manifests
	}
	plane.Apply(t, strings.Join(manifests, "\n---\n"))
	for _, c := range cases {
		for _, step := range c.Steps {
			if _, err := plane.Run(stepFunctions+"{\n"+step+"\n} </dev/null\n", "bash", "-eo", "pipefail"); err != nil {
				t.Fatalf("case %s: %s: %v", c.Name, step, err)
			}
		}
	}
	plane.Settle(t)
}

// Start runs a control plane with the group's cases in it, for the length of a test.
func (g Group) Start(t testing.TB) *controlplane.Plane {
	t.Helper()
	plane := controlplane.Start(t, controlplane.Options{Controllers: g.Controllers})
	Install(t, plane, g.Cases...)
	return plane
}
