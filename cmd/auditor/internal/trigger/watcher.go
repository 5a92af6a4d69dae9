package trigger

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

const (
	firstRetry = time.Second
	// outageRetry and refusalRetry cap the growing wait between attempts. A refusal is tried
	// again too: roles change, and an API server that is starting gives 403 and 404 wrongly.
	outageRetry  = 30 * time.Second
	refusalRetry = 5 * time.Minute
	// requestTimeout is a little over the server's own limit on anything but a watch.
	requestTimeout = 70 * time.Second
	pageSize       = 500
)

// watcher keeps one kind's tracker up to date, for as long as it can be watched.
type watcher struct {
	kind      kind
	tracker   *tracker
	client    metadata.Interface
	discovery rest.Interface
	log       *slog.Logger
	watching  prometheus.Gauge
	// crdChanged is signalled when the kind's CRD has appeared or changed.
	crdChanged chan struct{}
	// lastLogged is the last state logged.
	lastLogged string
}

func newWatchers(opts Options, stats *metrics, emit func(event)) ([]*watcher, error) {
	if opts.Kube == nil {
		return nil, nil
	}
	config := rest.CopyConfig(opts.Kube)
	config.Timeout = 0 // It would cut every watch short.
	config.WarningHandlerWithContext = rest.NoWarnings{}
	client, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("set up watches: %w", err)
	}
	groups, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("set up watches: %w", err)
	}
	var watchers []*watcher
	wake := func(crd string) {
		for _, f := range watchers {
			if f.kind.resource.String() == crd {
				signal(f.crdChanged)
			}
		}
	}
	for _, k := range kinds {
		t := &tracker{kind: k, stuckAfter: opts.StuckAfter, emit: emit, touched: func(string) {}, records: map[types.UID]*record{}}
		if k.resource == crds {
			t.touched = wake
		}
		watchers = append(watchers, &watcher{
			kind: k, tracker: t, client: client, discovery: groups.RESTClient(),
			log:        opts.Log.With("resource", k.resource.String()),
			watching:   stats.watching.WithLabelValues(k.resource.String()),
			crdChanged: make(chan struct{}, 1),
		})
	}
	return watchers, nil
}

func (f *watcher) follow(ctx context.Context) {
	defer f.tracker.stop()
	// The reflector would log every attempt; report logs every change.
	ctx = klog.NewContext(ctx, klog.Logger{})
	for retry := firstRetry; ; retry *= 2 {
		began := time.Now()
		err := f.watchServedVersion(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			f.report(err)
		}
		if time.Since(began) > outageRetry {
			retry = firstRetry
		}
		retry = min(retry, longestRetry(err))
		select {
		case <-ctx.Done():
			return
		case <-f.crdChanged:
			retry = firstRetry / 2 // Discovery lags a moment behind a new CRD.
		case <-time.After(retry):
		}
	}
}

func longestRetry(err error) time.Duration {
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return refusalRetry
	}
	return outageRetry
}

// watchServedVersion returns when the watch must start again from a list.
func (f *watcher) watchServedVersion(ctx context.Context) error {
	if f.kind.version != "" {
		return f.watch(ctx, f.kind.version)
	}
	var group metav1.APIGroup
	if err := f.discovery.Get().AbsPath("/apis", f.kind.resource.Group).Do(ctx).Into(&group); err != nil {
		return err
	}
	// Not every version of a group holds every resource.
	for _, v := range group.Versions {
		if err := f.watch(ctx, v.Version); !apierrors.IsNotFound(err) {
			return err
		}
	}
	return apierrors.NewNotFound(crds, f.kind.resource.String())
}

func (f *watcher) watch(ctx context.Context, version string) error {
	client := f.client.Resource(f.kind.resource.WithVersion(version))
	source := listThenWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
			return listPage(ctx, client, f.kind.selector(), opts.Continue)
		},
		WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
			opts.LabelSelector = f.kind.selector()
			w, err := client.Watch(ctx, opts)
			if ctx.Err() == nil {
				f.report(err)
			}
			return w, err
		},
	}}
	return cache.NewReflector(source, &metav1.PartialObjectMetadata{}, f.tracker, 0).ListAndWatchWithContext(ctx)
}

// listPage ignores the resource version that the reflector asks for: a stale list would look like deletions.
func listPage(ctx context.Context, client metadata.ResourceInterface, selector, token string) (*metav1.PartialObjectMetadataList, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	page, err := client.List(ctx, metav1.ListOptions{LabelSelector: selector, Limit: pageSize, Continue: token})
	if err != nil {
		return nil, err
	}
	// Pages are held until the list is whole, and an annotation can hold a Secret's data.
	for i := range page.Items {
		page.Items[i].Annotations, page.Items[i].ManagedFields = nil, nil
	}
	return page, nil
}

// listThenWatch turns off the reflector's streaming list, which would hold on to whole metadata.
type listThenWatch struct{ *cache.ListWatch }

// IsWatchListSemanticsUnSupported is how client-go asks.
func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

// report records the outcome of an attempt to watch, and logs it if it differs from the last.
func (f *watcher) report(err error) {
	state, log, up := "watching", f.log.Info, 0.0
	switch {
	case err == nil:
		up = 1
	case apierrors.IsNotFound(err):
		state = "not watching until it is installed"
	case apierrors.IsForbidden(err):
		state, log = `not watching: grant "list" and "watch" for its deletions to start an audit`, f.log.Warn
	default:
		state, log = "cannot watch, and will keep trying", f.log.With("error", err).Warn
	}
	f.watching.Set(up)
	if state != f.lastLogged {
		f.lastLogged = state
		log(state)
	}
}
