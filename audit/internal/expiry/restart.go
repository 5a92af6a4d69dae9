package expiry

import (
	"path"
	"slices"
	"time"

	"auditor/audit/internal/graph"
)

// Restart is an annotation with a time, from which a tool may have been told to count a time to live.
type Restart struct {
	Key string
	At  time.Time
}

// MayRestart reports whether a value among the annotations could be a [Restart], and so must be read.
func MayRestart(annotations graph.Pairs, value string) bool {
	return slices.ContainsFunc(Marks(), func(m *Mark) bool {
		if m.RestartFlag == "" || !annotations.Has(m.Annotation) {
			return false
		}
		_, err := time.Parse(time.RFC3339, value)
		return err == nil
	})
}

// Restarts returns the object's annotations that could put off the mark's time, the latest first.
func (m *Mark) Restarts(o *graph.Object) (restarts []Restart) {
	if m.RestartFlag == "" {
		return nil
	}
	for _, pair := range o.Annotations {
		if at, err := time.Parse(time.RFC3339, pair.Value); err == nil && at.Unix() > o.Created {
			restarts = append(restarts, Restart{pair.Key, at})
		}
	}
	slices.SortStableFunc(restarts, func(a, b Restart) int { return b.At.Compare(a.At) })
	return restarts
}

// CountsFrom reports whether the workload is the mark's tool, and has been told to count from the annotation.
func (m *Mark) CountsFrom(workload *graph.Object, restart Restart) bool {
	return workload.Mentioned(m.RestartFlag) && workload.Mentioned(path.Base(restart.Key))
}
