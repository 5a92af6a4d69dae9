package metrics

import (
	"maps"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
)

// Recorder is a [prometheus.Gatherer] of the latest runs, with a cluster label on every series.
// Its zero value is ready, and it is safe for concurrent use.
type Recorder struct {
	mutex    sync.Mutex
	clusters map[string]series
}

// Record replaces what the run knows and keeps the rest, as a Pushgateway does: a failed run keeps the time of the
// last success, and one without a report keeps the counts too.
func (r *Recorder) Record(run Run) {
	measured, cluster := measure(run), strings.ToValidUTF8(run.Cluster, "?")
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.clusters == nil {
		r.clusters = map[string]series{}
	}
	if r.clusters[cluster] == nil {
		r.clusters[cluster] = series{}
	}
	maps.Copy(r.clusters[cluster], measured)
	// A run that fails before it learns the cluster's name must not stand as a failure for ever.
	if cluster != "" {
		delete(r.clusters, "")
	}
}

// Gather returns nothing before the first run.
func (r *Recorder) Gather() ([]*dto.MetricFamily, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return gather(func(out chan<- prometheus.Metric) {
		for cluster, s := range r.clusters {
			s.collect(out, prometheus.Labels{"cluster": cluster})
		}
	})
}

// ForPush gathers what one run knows, without the cluster label, which a Pushgateway adds from the group.
func ForPush(run Run) prometheus.Gatherer {
	measured := measure(run)
	return prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		return gather(func(out chan<- prometheus.Metric) { measured.collect(out, nil) })
	})
}

func gather(collect prometheus.CollectorFunc) ([]*dto.MetricFamily, error) {
	registry := prometheus.NewRegistry()
	if err := registry.Register(collect); err != nil {
		return nil, err
	}
	return registry.Gather()
}
