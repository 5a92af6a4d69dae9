package offline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/lock"
)

// lease is held by a holder of its own name, and was last renewed on a day of March, as in "4T10:00".
func lease(path, renewed string) string {
	namespace, name, _ := strings.Cut(path, "/")
	return fmt.Sprintf(`{"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": %q, "namespace": %q},
		"spec": {"holderIdentity": %[1]q, "leaseDurationSeconds": 15, "renewTime": "2025-03-0%[3]s:00.000000Z"}}`, name, namespace, renewed)
}

func TestALockIsJudgedByWhenItsPartWasRead(t *testing.T) {
	list := func(items ...string) string { return `{"kind": "List", "items": [` + strings.Join(items, ",") + "]}" }
	const node = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node"}}`
	early, late := node+lease("kube-node-lease/node", "4T10:00"), node+lease("kube-node-lease/node", "4T12:30")
	last := lease("zoo/last", "4T12:30")
	pair := []string{lease("a/one", "4T09:00"), lease("a/two", "4T09:00")}
	for name, c := range map[string]struct{ dump, stale string }{
		"quick":                        {late + lease("a/dead", "4T10:00"), "dead"},
		"read before the heartbeats":   {early + last + lease("a/live", "4T09:00"), ""},
		"long before the heartbeats":   {early + last + lease("a/dead", "4T03:00"), "dead"},
		"beside a later lock":          {early + last + lease("zoo/dead", "4T11:00"), "dead"},
		"renewed with another":         {late + pair[0] + pair[1], ""},
		"in one list with a later one": {late + list(pair[0], pair[1], last), "one two"},
		"in a list made afterwards":    {early + list(pair[0], last), ""},
		"no heartbeats":                {last + lease("a/live", "4T09:00") + lease("b/dead", "2T09:00"), "dead"},
		"a gone node is no clock":      {node + list(lease("kube-node-lease/gone", "4T10:00"), last), "gone"},
	} {
		s := load(t, c.dump)
		var stale []string
		for o := range s.Each(graph.Lease) {
			if lock.Of(o).StaleAt(s.ReadAt(o), 0) {
				stale = append(stale, o.Name)
			}
		}
		if !slices.Equal(stale, strings.Fields(c.stale)) {
			t.Errorf("%s: %v are stale, want %q", name, stale, c.stale)
		}
	}
}

func TestADeletionInASlowDumpIsNotAsOldAsTheDump(t *testing.T) {
	s := load(t, lease("kube-system/kube-scheduler", "4T10:00")+lease("zoo/last", "4T12:30")+
		`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "deletionTimestamp": "2025-03-04T09:50:00Z"}}`)
	if pod := s.Get(graph.Pod, "default", "p"); !s.ReadAt(pod).Equal(pod.Deletion.Since) {
		t.Errorf("it was read at %s", s.ReadAt(pod))
	}
}
