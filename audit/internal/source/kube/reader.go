package kube

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/decode"
)

// Reader fills one snapshot. A list that fails becomes a failure in the snapshot, not an error.
type Reader struct {
	*graph.Builder
	// Cached lets the server answer [Reader.Walk] from its watch cache, as it does the controllers, which spares etcd
	// and most of the server's work. What [Reader.Fetch] reads is always current.
	Cached bool

	client *Client
	// fallback holds the namespaces to list one by one where the whole cluster is forbidden.
	fallback []string
	progress func(done, total, objects int)
	listers  []*lister
	// full holds the kinds whose every object must keep a body.
	full                 map[*graph.Resource]bool
	done, total, objects int
	// succeeded is set once any list has, and firstErr is that of the first that failed.
	succeeded bool
	firstErr  error
}

// NewReader runs discovery. progress hears of each list that ends.
func (c *Client) NewReader(
	ctx context.Context, fields decode.Fields, fallback []string, progress func(done, total, objects int),
) (*Reader, error) {
	r := &Reader{Builder: graph.NewBuilder(), client: c, fallback: fallback, progress: progress, full: map[*graph.Resource]bool{}}
	for range c.options.Concurrency {
		r.listers = append(r.listers, &lister{Client: c, decoder: decode.New(fields), buffer: bufio.NewReaderSize(nil, readBuffer)})
	}
	if err := r.discover(ctx); err != nil {
		return nil, err
	}
	r.Live, r.Now = true, c.Now()
	return r, nil
}

// largestFirst holds the kinds that usually take longest, so that they do not start last.
var largestFirst = []schema.GroupKind{graph.Pod, graph.ReplicaSet, graph.Secret, graph.ConfigMap, graph.Deployment, graph.Job}

// Walk lists every kind, except those to defer, in full if body says so.
func (r *Reader) Walk(ctx context.Context, deferred, body func(*graph.Resource) bool) {
	r.read(ctx, r.Unread(deferred, body))
	if r.Resource(graph.CRD) != nil {
		r.reconcileDefinitions(ctx)
		r.read(ctx, r.Unread(deferred, body))
	}
}

// Unread returns a want for each kind that has not been listed, except those to defer.
func (r *Reader) Unread(deferred, body func(*graph.Resource) bool) (wants []graph.Want) {
	for _, resource := range r.Resources() {
		if resource.Unread() && !resource.Virtual && !deferred(resource) {
			wants = append(wants, graph.Want{Resource: resource, Body: body(resource)})
		}
	}
	return wants
}

// Err is set if nothing at all could be listed.
func (r *Reader) Err() error {
	if r.succeeded {
		return nil
	}
	return cmp.Or(r.firstErr, errors.New("the cluster offers nothing to list"))
}

// Fetch reads the wants in a new round, and so later than all that has been read.
func (r *Reader) Fetch(ctx context.Context, wants []graph.Want, rediscover bool) {
	r.NextRound()
	r.Cached = false
	if rediscover {
		r.rediscover(ctx)
		never := func(*graph.Resource) bool { return false }
		wants = append(wants, r.Unread(never, never)...)
	}
	wants = combine(wants)
	for i, want := range wants {
		if r.full[want.Resource] && want.Name == "" && want.Selector == "" { // Most of the bodies are there already.
			wants[i].Body = false
		}
	}
	r.read(ctx, wants)

	// A list of metadata is cheap, but brings no body for what has changed. In a busy cluster something always has.
	var bodies []graph.Want
	for resource := range r.full {
		if slices.ContainsFunc(wants, func(want graph.Want) bool { return want.Resource == resource && !want.Body }) {
			for o := range resource.All() {
				if o.Body == nil && resource.Listed(o.Namespace) {
					bodies = append(bodies, graph.Want{Resource: resource, Scope: graph.Scope{Namespace: o.Namespace, Name: o.Name}, Body: true})
				}
			}
		}
	}
	r.read(ctx, combine(bodies))
}

// read runs the lists concurrently, and records each result as it comes.
func (r *Reader) read(ctx context.Context, wants []graph.Want) {
	rank := func(want graph.Want) uint { return uint(slices.Index(largestFirst, want.Resource.GroupKind)) }
	slices.SortStableFunc(wants, func(a, b graph.Want) int { return cmp.Compare(rank(a), rank(b)) })
	queue := make(chan graph.Want, len(wants))
	for _, want := range wants {
		queue <- want
	}
	close(queue)
	r.total += len(wants)
	var mutex sync.Mutex
	var forbidden []graph.Want
	var workers sync.WaitGroup
	for _, lister := range r.listers {
		workers.Go(func() {
			for want := range queue {
				objects, err := lister.list(ctx, want, r.Cached)
				mutex.Lock()
				forbidden = append(forbidden, r.record(want, objects, err)...)
				mutex.Unlock()
			}
		})
	}
	workers.Wait()
	if len(forbidden) > 0 {
		r.read(ctx, forbidden)
	}
}

// record puts one result in the snapshot, and returns the narrower lists to try in place of a forbidden one.
func (r *Reader) record(want graph.Want, objects []*graph.Object, err error) (instead []graph.Want) {
	resource, whole := want.Resource, want.Scope == graph.Scope{}
	if whole && want.Body {
		r.full[resource] = true
	}
	r.done++
	if whole {
		r.objects += len(objects)
	}
	r.progress(r.done, r.total, r.objects)
	if err == nil {
		r.succeeded = true
		r.Put(resource, want.Scope, objects)
		return nil
	}
	if r.firstErr == nil {
		r.firstErr = fmt.Errorf("nothing could be read: list %s: %s", resource.Name(), causeOf(err))
	}
	outOfScope := statusCode(err) == http.StatusForbidden && len(r.fallback) > 0 && !slices.Contains(r.fallback, want.Namespace)
	r.Fail(resource, want.Namespace, graph.Failure{Cause: causeOf(err), Quiet: outOfScope})
	if outOfScope && whole && resource.Namespaced {
		for _, want.Namespace = range r.fallback {
			instead = append(instead, want)
		}
	}
	return instead
}
