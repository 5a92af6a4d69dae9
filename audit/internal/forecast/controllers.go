package forecast

import (
	"fmt"
	"slices"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
)

// holder says what keeps a terminating object from going, apart from the collector, or "" if nothing does.
func (c *collector) holder(n *node) string {
	for _, finalizer := range n.Finalizers {
		if holder := c.finalizerHolder(n, finalizer); holder != "" {
			return holder
		}
	}
	if undiscovered := c.snapshot.Undiscovered(); n.Is(graph.Namespace) && len(undiscovered) > 0 {
		return fmt.Sprintf("the API group %s does not answer, so the namespace cannot be emptied", undiscovered[0])
	}
	if remaining := c.remaining(c.snapshot.Contents(n.Object)); remaining != nil {
		return "it waits for " + remaining.String()
	}
	return ""
}

// reclaiming holds the finalizers that a volume's own driver removes as it deletes the disk.
var reclaiming = []string{"external-provisioner.volume.kubernetes.io/finalizer", "kubernetes.io/pv-controller"}

func (c *collector) finalizerHolder(n *node, finalizer string) string {
	switch {
	case finalizer == graph.ForegroundFinalizer || finalizer == graph.OrphanFinalizer || finalizer == graph.JobFinalizer || finalizer == graph.CRDFinalizer:
	case n.Is(graph.Volume) && slices.Contains(reclaiming, finalizer):
	case finalizer == graph.ClaimFinalizer && n.Is(graph.Claim):
		if pod := c.remaining(c.snapshot.Mounters(n.Object)); pod != nil {
			return pod.String() + " still mounts it"
		}
	case finalizer == graph.VolumeFinalizer && n.Is(graph.Volume):
		if claim := c.snapshot.ClaimOf(n.Object); claim != nil && !c.node(claim).gone {
			return claim.String() + " is still bound to it"
		}
	default:
		return fmt.Sprintf("it stays Terminating until its finalizer %s is removed by %s", finalizer, known.FinalizerNamed(finalizer).RemovedBy)
	}
	return ""
}

func (c *collector) remaining(objects []*graph.Object) *graph.Object {
	for _, o := range objects {
		if !c.node(o).gone {
			return o
		}
	}
	return nil
}

// followers deletes what a controller, not the collector, removes after an object.
func (c *collector) followers(n *node) {
	if endpoints := c.snapshot.Get(graph.Endpoints, n.Namespace, n.Name); n.Is(graph.Service) && endpoints != nil {
		c.delete(c.node(endpoints), Background, "the endpoints controller deletes it with its Service")
	}
	if volume := boundVolume(c.snapshot, n.Object); volume != nil && reclaimsByDeleting(volume) {
		c.delete(c.node(volume), Background, "its claim goes and its reclaim policy is Delete, so its data is destroyed")
	}
}

func boundVolume(s *graph.Snapshot, o *graph.Object) *graph.Object {
	if !o.Is(graph.Claim) {
		return nil
	}
	volume := s.VolumeOf(o)
	if storage := graph.DetailOf[graph.Storage](volume); storage == nil || storage.Claim.Name != "" && s.ClaimOf(volume) != o {
		return nil
	}
	return volume
}

func reclaimsByDeleting(volume *graph.Object) bool {
	storage := graph.DetailOf[graph.Storage](volume)
	return storage != nil && storage.Reclaim == "Delete"
}
