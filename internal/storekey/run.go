package storekey

import (
	"path"
	"strings"
	"time"
)

// timeLayout begins a run's ID, so that keys sort by age and can be dated without being read.
const timeLayout = "20060102T150405Z"

// RunID is the ID of a run. The suffix tells apart runs that start in the same second.
func RunID(started time.Time, suffix string) string {
	return started.UTC().Format(timeLayout) + "-" + suffix
}

// RunName names a run's files in a history. It is the run's ID, after the start time if the ID lacks that.
func RunName(started time.Time, id string) string {
	if strings.HasPrefix(id, started.UTC().Format(timeLayout)) {
		return id
	}
	return RunID(started, id)
}

// RunOf names and dates a file in [History.Runs] or [History.Summaries]. It refuses others' files, which are never removed.
func RunOf(file string) (runName string, started time.Time, ok bool) {
	extension := path.Ext(file)
	if extension != ".json" && extension != ".html" || len(file) < len(timeLayout) || strings.Contains(file, "/") {
		return "", time.Time{}, false
	}
	started, err := time.Parse(timeLayout, file[:len(timeLayout)])
	return strings.TrimSuffix(file, extension), started, err == nil
}

// BackupTime returns when the run that wrote a [Cluster.Backup] started.
func BackupTime(key string) (started time.Time, ok bool) {
	stamp, _, _ := strings.Cut(path.Base(path.Dir(key)), "-")
	started, err := time.Parse(timeLayout, stamp)
	return started, err == nil
}
