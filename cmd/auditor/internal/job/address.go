package job

import (
	"context"
	"slices"

	"auditor/internal/storekey"
	"auditor/sinks"
)

// Unidentified stands for a cluster that has no --cluster, does not answer, and is not known by its address.
const Unidentified = "unidentified"

// recordAddress records where the cluster was seen. Its default name comes from the cluster itself, so it is unknown just
// when a failure must be reported under it. If the write fails, all that is lost is the name on a later failure.
func (r *run) recordAddress(server string) {
	if r.Audit.Cluster == "" {
		_ = r.Store.Put(r.deadlines.saving, storekey.Cluster(r.ref.Cluster).Address(server), nil, sinks.NoVersion)
	}
}

// nameFromAddress gives a run that has no name that of the one cluster which has been seen at the address, if there is one.
func (r *run) nameFromAddress(server string) {
	if r.DryRun || r.ref.Cluster != "" {
		return
	}
	ctx, cancel := context.WithTimeout(r.deadlines.saving, failureTimeout)
	defer cancel()
	for _, prefix := range []string{"cluster-", "server-"} { // How default names begin.
		keys, _ := r.Store.List(ctx, prefix)
		keys = slices.DeleteFunc(keys, func(key string) bool { return key != storekey.ClusterOf(key).Address(server) })
		if len(keys) == 1 {
			r.ref.Cluster = string(storekey.ClusterOf(keys[0]))
		}
		if len(keys) > 0 {
			return
		}
	}
}
