// Package offline makes a snapshot from dumped objects.
package offline

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/lock"
	"auditor/audit/internal/source/decode"
	"auditor/audit/internal/source/dump"
)

// A batch is handed to a decoder when it has this many objects or bytes.
const (
	batchObjects = 256
	batchBytes   = 1 << 20
)

// Options says what a dump cannot say for itself.
type Options struct {
	// Complete is set if the dump holds every kind, so that a kind that it lacks has no objects.
	Complete bool
	// AsOf is the time of the dump. If zero, it is the newest timestamp that is not in the future.
	AsOf time.Time
}

type item struct {
	dump.Document
	resource *graph.Resource
	version  string
}

type batch struct {
	items []item
	// text holds the items' JSON. Reusing it more than halves the garbage of a large dump.
	text    *[]byte
	objects []*graph.Object
}

var texts = sync.Pool{New: func() any { return new(make([]byte, 0, 2*batchBytes)) }}

func newBatch() *batch { return &batch{text: texts.Get().(*[]byte)} }

// Load decodes, in parallel, the documents that read passes to its visitor.
func Load(ctx context.Context, read func(context.Context, func(dump.Document) error) error, options Options) (*graph.Snapshot, error) {
	catalog := newCatalog()
	queue := make(chan *batch, 1)
	var batches []*batch
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), 8) {
		group.Go(func() error { return decodeBatches(queue) })
	}
	group.Go(func() error {
		defer close(queue)
		current := newBatch()
		flush := func() error {
			select {
			case queue <- current:
				batches, current = append(batches, current), newBatch()
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		err := read(ctx, func(document dump.Document) error {
			kind := schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
			if graph.Ignored(kind.GroupKind()) {
				return nil
			}
			start := len(*current.text)
			*current.text = append(*current.text, document.JSON...)
			document.JSON = (*current.text)[start:]
			current.items = append(current.items, item{document, catalog.resource(kind), kind.Version})
			if len(*current.text) < batchBytes && len(current.items) < batchObjects {
				return nil
			}
			return flush()
		})
		if err != nil {
			return err
		}
		return flush()
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, b := range batches {
		for _, o := range b.objects {
			catalog.objects[o.Resource] = append(catalog.objects[o.Resource], o)
		}
	}
	snapshot := catalog.snapshot(options.Complete)
	snapshot.Now = cmp.Or(options.AsOf, newest(snapshot)).UTC()
	return snapshot, nil
}

func decodeBatches(queue <-chan *batch) error {
	decoder := &decode.Decoder{}
	for b := range queue {
		for _, it := range b.items {
			o, err := decoder.JSON(it.resource, it.version, it.JSON)
			if err != nil {
				return fmt.Errorf("%s: this %s cannot be read: %w", it.Origin, it.Kind, err)
			}
			b.objects = append(b.objects, o)
		}
		*b.text = (*b.text)[:0]
		texts.Put(b.text)
		b.items, b.text = nil, nil
	}
	return nil
}

// newest returns the latest timestamp that is not in the future, which is the nearest to when the dump was taken.
func newest(s *graph.Snapshot) time.Time {
	limit, latest := time.Now().Unix(), int64(0)
	for _, o := range s.Objects() {
		times := []int64{o.Created}
		if o.Deletion != nil {
			times = append(times, o.Deletion.Requested.Unix())
		}
		if record := lock.Of(o); record != nil {
			times = append(times, record.Renewed.Unix())
		}
		latest = slices.Max(append(slices.DeleteFunc(times, func(t int64) bool { return t > limit }), latest))
	}
	return time.Unix(latest, 0)
}
