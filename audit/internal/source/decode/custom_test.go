package decode

import (
	"strings"
	"testing"

	"auditor/audit/internal/graph"
)

func FuzzFluxEntry(f *testing.F) {
	f.Add("shop", "settings", "", "ConfigMap")
	f.Add("", "system:a_b", "rbac.authorization.k8s.io", "ClusterRole")
	f.Fuzz(func(t *testing.T, namespace, name, group, kind string) {
		fluxEntry(name) // Any text is safe.
		// The format itself is ambiguous for these.
		if strings.Contains(namespace+group+kind, "_") || strings.Contains(name, "__") || strings.Contains(name, "_:") {
			return
		}
		id := strings.Join([]string{namespace, strings.ReplaceAll(name, ":", "__"), group, kind}, "_")
		if got, parsed := fluxEntry(id); !parsed || got != (graph.Key{Kind: kind, Namespace: namespace, Name: name}) {
			t.Errorf("%q gives %+v, %t", id, got, parsed)
		}
	})
}
