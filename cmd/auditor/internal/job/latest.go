package job

import (
	"bytes"
	"context"

	"auditor/cmd/auditor/internal/history"
	"auditor/report"
)

// Latest returns the cluster's latest stored report.
func (j *Job) Latest(ctx context.Context) (*report.Report, error) {
	ref := history.Ref{Cluster: j.Audit.Cluster, Scope: j.Scope}
	if ref.Cluster == "" {
		config, err := j.Server()
		if err != nil {
			return nil, err
		}
		cluster, err := j.Connect(ctx, config)
		if err != nil {
			return nil, err
		}
		defer cluster.Close()
		ref.Cluster = cluster.Name()
	}
	data, _, err := j.Store.Get(ctx, ref.Prefix()+"latest.json")
	if err != nil {
		return nil, err
	}
	return report.Read(bytes.NewReader(data))
}
