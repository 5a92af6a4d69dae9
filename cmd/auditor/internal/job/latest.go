package job

import (
	"context"
	"errors"

	"auditor/cmd/auditor/internal/history"
	"auditor/sinks"
)

// Latest returns the cluster's latest stored run, and then the failed attempt since, leaving out what it cannot read.
func (j *Job) Latest(ctx context.Context) []sinks.Delivery {
	ref := history.Ref{Cluster: j.Audit.Cluster, Scope: j.Scope}
	if ref.Cluster == "" {
		config, err := j.Server()
		if err != nil {
			return nil
		}
		cluster, err := j.Connect(ctx, config)
		if err != nil {
			return nil
		}
		defer cluster.Close()
		ref.Cluster = cluster.Name()
	}
	var runs []sinks.Delivery
	if latest, err := history.LatestReport(ctx, j.Store, ref); err == nil {
		runs = append(runs, sinks.Delivery{Cluster: ref.Cluster, Report: latest, Finished: latest.Run.StartedAt})
	}
	// A run that was killed as it saved may have left an earlier failure behind.
	if failure, err := history.LastFailure(ctx, j.Store, ref); err == nil && (len(runs) == 0 || !failure.At.Before(runs[0].Finished)) {
		runs = append(runs, sinks.Delivery{Cluster: ref.Cluster, Finished: failure.At, Err: errors.New(failure.Error)})
	}
	return runs
}
