package job

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"time"

	"auditor/sinks"
)

// unidentified stands for a cluster that has no --cluster and has never answered.
const unidentified = "unidentified"

// A cluster's default name comes from the cluster itself, so it is unknown just when a failure must be reported under
// it. An empty key in the cluster's folder says at which address it was last seen.
func addressKey(server string) string {
	sum := sha256.Sum256([]byte(server))
	return fmt.Sprintf("address-%x", sum[:8])
}

// noteAddress may fail: all that is lost is the name on a later failure.
func (r *run) noteAddress(server string) {
	if r.Audit.Cluster == "" {
		_ = r.Store.Put(r.budget.saving, r.ref.Cluster+"/"+addressKey(server), nil, sinks.NoVersion)
	}
}

// lastNameAt returns the name of the one cluster that has been seen at the address, or "".
func (r *run) lastNameAt(server string) string {
	if r.DryRun {
		return ""
	}
	ctx, cancel := context.WithTimeout(r.budget.saving, 5*time.Second)
	defer cancel()
	keys, _ := r.Store.List(ctx, "cluster-")
	keys = slices.DeleteFunc(keys, func(key string) bool { return path.Base(key) != addressKey(server) })
	if len(keys) != 1 {
		return ""
	}
	return path.Dir(keys[0])
}
