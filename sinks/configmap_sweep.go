package sinks

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// strayAfter is far beyond a write's deadline, so a part of that age with no head will never get one.
const strayAfter = 15 * time.Minute

// sweeper times the removal of the parts that killed writers left. Its times are Unix seconds on the API server's
// clock, which also stamps the parts.
type sweeper struct {
	serverTime atomic.Int64
	lastSweep  atomic.Int64
}

func (s *sweeper) watchClock(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
			s.serverTime.Store(date.Unix())
		}
		return response, nil
	})
}

// removeOldParts removes the parts of obsolete writes and, now and then, strays. It ignores errors: the caller's change has
// been made, and whatever stays is a stray for the next sweep.
func (c *configMaps) removeOldParts(ctx context.Context, key string, obsolete ...write) {
	ctx, cancel := context.WithTimeout(ctx, configMapRetries.Deadline)
	defer cancel()
	for _, w := range obsolete {
		for index := 1; index < w.chunks; index++ {
			_ = c.client.Delete(ctx, c.partName(key, w, index), metav1.DeleteOptions{})
		}
	}
	now, last := c.serverTime.Load(), c.lastSweep.Load()
	cutoff := time.Unix(now, 0).Add(-strayAfter)
	if last < cutoff.Unix() && c.lastSweep.CompareAndSwap(last, now) {
		c.sweep(ctx, cutoff)
	}
}

func (c *configMaps) sweep(ctx context.Context, cutoff time.Time) {
	parts, err := c.listRole(ctx, rolePart)
	if err != nil || len(parts) == 0 {
		return
	}
	heads, err := c.listRole(ctx, roleHead)
	if err != nil {
		return
	}
	live := map[string]bool{}
	for i := range heads {
		live[heads[i].Annotations[annotationWrite]] = true
	}
	for i := range parts {
		part := &parts[i]
		if part.Annotations[annotationFormat] == configMapFormat && !live[part.Annotations[annotationWrite]] &&
			part.CreationTimestamp.Time.Before(cutoff) {
			_ = c.client.Delete(ctx, part.Name, metav1.DeleteOptions{})
		}
	}
}
