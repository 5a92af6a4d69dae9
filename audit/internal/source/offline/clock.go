package offline

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/lock"
	"auditor/audit/internal/source/dump"
)

// These are in seconds, as are all times in this file.
const (
	// longestDump is the longest that taking a dump is believed to last.
	longestDump = 24 * 60 * 60
	// quickDump is how far the heartbeats may lag in a dump that was taken at one go.
	quickDump = 5 * 60
	// together is how close the renewals of two live locks are, when one request reads both.
	together = 30
)

// part is the objects of a kind that one request brought: those of a namespace, or those of one list.
type part struct {
	resource  *graph.Resource
	namespace string
	file      *dump.File
	list      int
}

func (e entry) namespacePart() part { return part{resource: e.Resource, namespace: e.Namespace} }

func (e entry) listPart() part { return part{resource: e.Resource, file: e.file, list: e.list} }

type timedLock struct {
	entry
	renewed int64
	holder  string
}

// setTimes works out when the dump ended, and the earliest time at which each lock may have been read.
func setTimes(s *graph.Snapshot, entries []entry) {
	limit, end := time.Now().Unix(), int64(0)
	latest := map[part]int64{}
	var locks []timedLock
	for _, e := range entries {
		if e.fault != nil {
			continue
		}
		at := newest(e.Object, limit)
		end = max(end, at)
		if !e.Is(graph.Lease, graph.ConfigMap, graph.Endpoints) || s.Get(e.Resource.GroupKind, e.Namespace, e.Name) != e.Object {
			continue
		}
		latest[e.namespacePart()] = max(latest[e.namespacePart()], at)
		if e.list > 0 {
			latest[e.listPart()] = max(latest[e.listPart()], at)
		}
		if record := lock.Of(e.Object); record != nil && record.Timed() && record.Renewed.Unix() <= limit {
			locks = append(locks, timedLock{e, record.Renewed.Unix(), lock.HolderName(record.Holder)})
		}
	}
	s.Now, s.Dump.ReadAt = time.Unix(end, 0).UTC(), map[*graph.Object]time.Time{}
	slices.SortFunc(locks, func(a, b timedLock) int { return int(a.renewed - b.renewed) })
	lag, beating := heartbeatLag(s, locks, latest, end)
	for i, l := range locks {
		start := end - longestDump
		if beating && !renewedWithAnother(locks, i) {
			start = max(start, end-2*lag) // The dump may have run as long before the heartbeats as after them.
		}
		at := max(start, latest[l.namespacePart()])
		if lag <= quickDump { // Otherwise a list may have been put together afterwards.
			at = max(at, latest[l.listPart()])
		}
		s.Dump.ReadAt[l.Object] = time.Unix(at, 0).UTC()
	}
	if lag > quickDump {
		timeDeletions(s, end-2*lag, limit)
	} else if slices.ContainsFunc(entries, func(e entry) bool { return e.file.Collector != "" }) { // A collector takes minutes.
		timeDeletions(s, end-quickDump, limit)
	}
}

// timeDeletions keeps a deletion that was under way when its part of a slow dump was read from looking as old as the dump.
func timeDeletions(s *graph.Snapshot, start, limit int64) {
	latest := map[part]int64{}
	for _, o := range s.Objects() {
		in := part{resource: o.Resource, namespace: o.Namespace}
		latest[in] = max(latest[in], start, newest(o, limit))
	}
	for _, o := range s.Objects() {
		if o.Deletion != nil {
			s.Dump.ReadAt[o] = time.Unix(latest[part{resource: o.Resource, namespace: o.Namespace}], 0).UTC()
		}
	}
}

// newest returns the object's latest timestamp that is not after the limit.
func newest(o *graph.Object, limit int64) (latest int64) {
	note := func(at int64) {
		if at <= limit {
			latest = max(latest, at)
		}
	}
	note(o.Created)
	if o.Deletion != nil {
		note(o.Deletion.Requested.Unix())
	}
	if record := lock.Of(o); record != nil {
		note(record.Renewed.Unix())
	}
	return latest
}

// heartbeatLag says how long before the dump's end the locks were read that a working cluster always renews, if it has any.
func heartbeatLag(s *graph.Snapshot, locks []timedLock, latest map[part]int64, end int64) (lag int64, beating bool) {
	for _, l := range locks {
		node := l.Namespace == lock.NodeLeases && (s.Get(graph.Node, "", l.Name) != nil || !s.Covers(graph.Node, ""))
		controlPlane := l.Namespace == metav1.NamespaceSystem &&
			(l.Name == "kube-controller-manager" || l.Name == "kube-scheduler" || strings.HasPrefix(l.Name, "apiserver-"))
		if behind := end - latest[l.namespacePart()]; (node || controlPlane) && behind <= longestDump {
			lag, beating = max(lag, behind), true
		}
	}
	return lag, beating
}

// renewedWithAnother reports whether another holder last renewed a lock at the same moment as the ith, of locks in order of renewal.
// Two holders seldom stop together, so that is more likely to be when they were read.
func renewedWithAnother(locks []timedLock, i int) bool {
	for _, step := range [...]int{-1, 1} {
		for j := i + step; j >= 0 && j < len(locks) && int64(step)*(locks[j].renewed-locks[i].renewed) <= together; j += step {
			if locks[j].holder != locks[i].holder {
				return true
			}
		}
	}
	return false
}
