package prune

import (
	"testing"

	"auditor/cmd/auditor/e2e/internal/e2e"
	"auditor/internal/testenv/controlplane"
	"auditor/report"
)

// ownSite is the default namespace of a control plane that no other test uses.
func ownSite(t *testing.T, plane *controlplane.Plane) *site {
	return &site{T: t, plane: plane, namespace: "default", store: t.TempDir()}
}

func TestWithNoCollectorAnObjectStillGoesAtOnce(t *testing.T) {
	s := ownSite(t, controlplane.Start(t, controlplane.Options{}))
	// A working collector would have taken this one, and would take it again if it came back as it was.
	stale := s.create(configMap("stale", ownedBy(reference("apps/v1", "Deployment", "departed", deadUID))))
	plan := s.writePlan(s.auditor("plan").Exits(t, 0).Stdout)
	r := s.run(nil).Exits(t, 0).Report(t)
	s.want(r, stale, report.Deleted, "")
	s.auditor("restore", r.Run.ID).Exits(t, 0)
	s.plane.StartControllers(t)
	s.awaitCollector()
	s.wantSameContent(stale)

	// The same store and name, but another cluster.
	other := newSite(t)
	lock := other.create(deadLock("lock"))
	other.wantText("apply's error", other.auditor("apply", plan).Exits(t, 1).Stderr, "the plan is for another cluster")
	other.store = s.store
	other.wantText("the prune's error", other.run(nil).Exits(t, 1).Stderr, "belongs to another cluster")
	other.wantIntact(lock)
	refused := e2e.Run(t, other.env(), "restore", r.Run.ID).Exits(t, 1)
	other.wantText("the restore's error", refused.Stderr, "it was pruned from the cluster whose kube-system has UID "+r.Run.ClusterUID)
	if other.current(stale) != nil {
		t.Error("it was restored into another cluster")
	}
}
