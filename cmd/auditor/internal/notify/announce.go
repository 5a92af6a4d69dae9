package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"golang.org/x/sync/errgroup"

	"auditor/cmd/auditor/internal/history"
	"auditor/internal/storekey"
	"auditor/report"
	"auditor/sinks"
)

// parallelism is how many channels are told at once, so that a slow sink holds up no other.
const parallelism = 4

func (c Channel) toldKey(ref history.Ref) string {
	switch {
	case c.Route != nil:
		return ref.Keys().ToldRoute(c.Route.Destination())
	case c.Type != "":
		return ref.Keys().ToldMainOf(string(c.Type))
	}
	return ref.Keys().ToldMain()
}

// Announce tells each channel what it has not heard, if anything, and records that once the post has succeeded. So the
// next run posts whatever this one could not. Call it last, after every attempt, failed ones too, but not in a dry run.
//
// run carries the whole report, or none if the audit failed. Announce fills in Changes and HTML, and narrows the report for
// a route. Findings and gaps are told only by the history's latest run. If the store is nil or cannot say what was told,
// or run.Err wraps [history.ErrRefused], only the failure and this run's deletions are posted, and nothing is written.
//
// One channel's error does not stop the others. All are returned, joined.
func Announce(ctx context.Context, store sinks.Store, ref history.Ref, run sinks.Delivery, channels ...Channel) error {
	if len(channels) == 0 {
		return nil
	}
	if errors.Is(run.Err, history.ErrRefused) || store == nil {
		return Each(channels, func(i int) error { return channels[i].postWithoutStore(ctx, run, nil) })
	}
	latest, unlock, err := takeTurn(ctx, store, ref, run.Report)
	if err != nil {
		err = fmt.Errorf("find out what was announced before: %w", err)
		return errors.Join(err, Each(channels, func(i int) error { return channels[i].postWithoutStore(ctx, run, err) }))
	}
	defer unlock()
	// Every channel's deletions are queued before the first post, since a post can hang until the process is killed.
	posts := make([]post, len(channels))
	queueErr := Each(channels, func(i int) error {
		posts[i] = post{channel: channels[i], store: store, key: channels[i].toldKey(ref), run: run, latest: latest}
		return posts[i].queue(ctx)
	})
	return errors.Join(queueErr, Each(channels, func(i int) error { return posts[i].send(ctx) }))
}

// takeTurn waits for this run's turn, and says whether its report is the latest.
func takeTurn(ctx context.Context, store sinks.Store, ref history.Ref, r *report.Report) (latest bool, unlock func(), err error) {
	if err := storekey.Cluster(ref.Cluster).Validate(); err != nil {
		return false, nil, err
	}
	if unlock, err = lock(ctx, store, ref.Keys().ToldLock()); err != nil || r == nil {
		return false, unlock, err
	}
	if latest, err = history.IsLatest(ctx, store, ref, r.Run); err != nil {
		unlock()
	}
	return latest, unlock, err
}

// Each calls do for several channels at once, and joins the errors under the channels' names.
func Each(channels []Channel, do func(i int) error) error {
	errs := make([]error, len(channels))
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i := range channels {
		group.Go(func() error {
			if err := do(i); err != nil {
				errs[i] = fmt.Errorf("announce to %s: %w", channels[i], err)
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(errs...))
}

// view is the run as the channel may see it. A failure is for the operators, and may name another team's objects.
func (c Channel) view(run sinks.Delivery) sinks.Delivery {
	run.Changes = report.Changes{}
	if c.Route == nil {
		return run
	}
	run.Err, run.HTML = nil, nil
	if run.Report != nil {
		run.Report = c.Route.Narrow(run.Report)
		run.URL = c.Route.Link(run.URL, homesOf(run.Report))
	}
	return run
}

// postWithoutStore posts a failure and deletions, which cannot wait for a working store. Findings can, and stay untold.
func (c Channel) postWithoutStore(ctx context.Context, run sinks.Delivery, cause error) error {
	if run.Err == nil {
		run.Err = cause
	}
	view := c.view(run)
	if view.Report != nil {
		for _, action := range view.Report.Actions {
			if attempted(action) {
				view.Changes.Actions = append(view.Changes.Actions, action)
			}
		}
	}
	if view.Err == nil && view.Changes.Empty() {
		return nil
	}
	return c.publishWithPage(ctx, view)
}

func (c Channel) publishWithPage(ctx context.Context, view sinks.Delivery) error {
	if view.Report != nil && view.HTML == nil && c.takesPage() {
		// The page is measured first, since a buffer that grows to fit a large one takes three times its size.
		var size byteCount
		if err := report.Write(&size, view.Report, report.HTML, report.Options{}); err != nil {
			return err
		}
		page := bytes.NewBuffer(make([]byte, 0, size))
		if err := report.Write(page, view.Report, report.HTML, report.Options{}); err != nil {
			return err
		}
		view.HTML = page.Bytes()
	}
	return c.Publish(ctx, view)
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// takesPage reports whether the channel may attach the HTML page, which is costly to write.
func (c Channel) takesPage() bool {
	return c.Type == "" && (c.Route == nil || c.Route.WebhookEnv == "")
}

// post is one channel's announcement of one run.
type post struct {
	channel Channel
	store   sinks.Store
	key     string
	run     sinks.Delivery
	latest  bool

	view sinks.Delivery
	// before is what the store holds. It is nil, and unreadable is set, if that could not be read.
	before     *told
	unreadable error
	// queued is before, and this run's actions.
	queued told
}

// queue stores the run's untold actions. Unlike a finding, a deletion is in no later report.
func (p *post) queue(ctx context.Context) error {
	p.view = p.channel.view(p.run)
	before, _, err := history.GetRecord[told](ctx, p.store, p.key)
	if errors.Is(err, sinks.ErrNotFound) {
		before, err = &told{}, nil
	}
	if err != nil {
		p.unreadable = err
		return err
	}
	p.before, p.queued = before, *before
	if p.view.Report != nil {
		p.queued.Pending = before.pendingWith(p.view.Report)
	}
	return p.record(ctx, p.queued)
}

func (p *post) send(ctx context.Context) error {
	if p.before == nil {
		return p.channel.postWithoutStore(ctx, p.run, p.unreadable)
	}
	after := p.queued
	after.Failure = fingerprint(p.view.Err)
	if p.view.Report != nil {
		if p.latest {
			after.tellFindings(p.run.Report, p.view.Report, &p.view.Changes)
			after.tellGaps(p.run.Report, p.view.Report, &p.view.Changes)
		}
		after.tellActions(p.run.Report, p.latest, &p.view.Changes)
	}
	var err error
	if !p.view.Changes.Empty() || p.view.Err != nil && after.Failure != p.queued.Failure {
		if err = p.channel.publishWithPage(ctx, p.view); err != nil && !errors.Is(err, sinks.ErrUploadFailed) {
			return err
		}
	}
	// The message is out, so a shutdown that begins now must not cause it to be sent again.
	afterStop, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(lastWriteTimeout, cancel) })
	defer stopWatching()
	return errors.Join(err, p.record(afterStop, after))
}

func (p *post) record(ctx context.Context, state told) error {
	if reflect.DeepEqual(&state, p.before) {
		return nil
	}
	if err := history.PutRecord(ctx, p.store, p.key, &state, sinks.AnyVersion); err != nil {
		return fmt.Errorf("record what was announced: %w", err)
	}
	p.before = &state
	return nil
}
