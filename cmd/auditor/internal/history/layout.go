package history

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"auditor/report"
)

// The keys of one history, under [Ref.Prefix].
const (
	headKey      = "head.json"
	latestJSON   = "latest.json"
	latestHTML   = "latest.html"
	failureKey   = "failure.json"
	runsDir      = "runs/"
	summariesDir = "summaries/"
	memoryDir    = "memory/"
)

const stampLayout = "20060102T150405Z"

// Ref says which history a run belongs to.
type Ref struct {
	Cluster string
	// UID is that of kube-system, or empty if it could not be read.
	UID   string
	Scope Scope
}

// Scope holds the -n and --checks flags, and not the config file's usual scope.
// A narrowed run has a history of its own, leaves latest.json and latest.html alone, and is in no digest.
type Scope struct {
	Namespaces []string
	Checks     []string
}

func (s Scope) narrowed() bool { return len(s.Namespaces)+len(s.Checks) > 0 }

// String is like "namespaces=billing,shop;checks=orphan", or empty for a run that is not narrowed.
func (s Scope) String() string {
	var parts []string
	if len(s.Namespaces) > 0 {
		parts = append(parts, "namespaces="+strings.Join(set(s.Namespaces), ","))
	}
	if len(s.Checks) > 0 {
		parts = append(parts, "checks="+strings.Join(set(s.Checks), ","))
	}
	return strings.Join(parts, ";")
}

func set(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// key is the same whatever the order or repetition of the flags.
func (s Scope) key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", set(s.Namespaces), set(s.Checks)))
	return hex.EncodeToString(sum[:8])
}

// Prefix begins every key of the history, and ends with a slash.
func (r Ref) Prefix() string {
	if r.Scope.narrowed() {
		return r.Cluster + "/scopes/" + r.Scope.key() + "/"
	}
	return r.Cluster + "/"
}

// PageKey is where [History.Save] puts a run's HTML page.
func (r Ref) PageKey(run report.Run) string { return r.Prefix() + runsDir + runName(run) + ".html" }

var keySafe = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$`)

// ValidateName checks that a cluster's name can be a folder in every kind of store.
func ValidateName(cluster string) error {
	if !keySafe.MatchString(cluster) {
		return fmt.Errorf(`cluster name %.120q must be 1 to 100 letters, digits, ".", "_" or "-", and begin with a letter or digit`, cluster)
	}
	return nil
}

// runName begins with the start time, so that retention and digests can date a key without reading it.
func runName(run report.Run) string {
	stamp := run.StartedAt.UTC().Format(stampLayout)
	if strings.HasPrefix(run.ID, stamp) {
		return run.ID
	}
	return stamp + "-" + run.ID
}

// startOf dates a file that is named after a run. It refuses the files of others, which are never removed.
func startOf(file string) (time.Time, bool) {
	ours := strings.HasSuffix(file, ".json") || strings.HasSuffix(file, ".html")
	if !ours || len(file) < len(stampLayout) || strings.Contains(file, "/") {
		return time.Time{}, false
	}
	at, err := time.Parse(stampLayout, file[:len(stampLayout)])
	return at, err == nil
}
