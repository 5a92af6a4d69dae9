package lock

import (
	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
)

// NodeLeases is the namespace of the kubelets' heartbeats.
const NodeLeases = "kube-node-lease"

// Empty says whether the object holds nothing but its election record, so that deleting it would lose nothing.
func Empty(v *graph.View, o *graph.Object) graph.Answer {
	switch {
	case known.LookAlikes.Match(o) != nil:
		return graph.No
	case !v.Body(o):
		return graph.Unknown
	case o.Is(graph.Lease):
		return graph.Yes
	case graph.DetailOf[graph.Content](o).Entries > 0:
		return graph.No
	case o.Is(graph.ConfigMap):
		return graph.Yes
	}
	switch v.Exists(graph.Service, o.Namespace, o.Name, o) {
	case graph.Yes:
		return graph.No
	case graph.No:
		return graph.Yes
	default:
		return graph.Unknown
	}
}

// Holders returns the Pods, in any namespace, that have the name of the lock's holder.
func Holders(s *graph.Snapshot, record *graph.Lock) []*graph.Object {
	return s.Named(graph.Pod, HolderName(record.Holder))
}
