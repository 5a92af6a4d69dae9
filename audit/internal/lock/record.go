// Package lock recognises leader-election locks, and tells them from what only looks like one.
package lock

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"

	"auditor/audit/internal/graph"
)

// Of returns an object's election record. It is nil if there is none, or for a Lease whose body is unread.
func Of(o *graph.Object) *graph.Lock {
	if o.Is(graph.Lease) {
		return graph.DetailOf[graph.Lock](o)
	}
	if value, found := o.Annotations.Lookup(graph.LeaderAnnotation); found && o.Is(graph.ConfigMap, graph.Endpoints) {
		return Parse(value)
	}
	return nil
}

// Parse reads the leader annotation as client-go, Istio and fabric8 write it. A record that it cannot read has no times.
func Parse(value string) *graph.Lock {
	var stored struct {
		HolderIdentity       string
		RenewTime            time.Time
		LeaseDurationSeconds json.Number
		// LeaseDuration is fabric8's: seconds as a float, or an ISO 8601 duration.
		LeaseDuration json.RawMessage
	}
	if json.Unmarshal([]byte(value), &stored) != nil {
		return &graph.Lock{}
	}
	duration := stored.LeaseDurationSeconds.String()
	if duration == "" {
		duration = strings.Trim(string(stored.LeaseDuration), `"`)
	}
	return &graph.Lock{Holder: stored.HolderIdentity, Renewed: stored.RenewTime.UTC(), Duration: parseDuration(duration)}
}

// parseDuration reads "15", "15.000" or "PT1M30S", and returns 0 for anything else.
func parseDuration(text string) time.Duration {
	if units, iso := strings.CutPrefix(text, "PT"); iso {
		text = strings.ToLower(units)
	} else if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	} else {
		return 0
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0
	}
	return max(duration, 0)
}

// decoration matches what elections put around the host name: a namespace before it, and after it "_<anything>",
// "-<uuid>" or cert-manager's "-external-<component>".
var decoration = regexp.MustCompile(`^[^/_]*/|_.*$|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$|-external-cert-manager-[a-z-]+$`)

// HolderName returns the name of the Pod (or, with host networking, the Node) that a holder identity points to.
func HolderName(identity string) string { return decoration.ReplaceAllString(identity, "") }
