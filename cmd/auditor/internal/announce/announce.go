// Package announce tells each audience what has changed since it was last told.
package announce

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"golang.org/x/sync/errgroup"

	"auditor/cmd/auditor/internal/history"
	"auditor/cmd/auditor/internal/route"
	"auditor/internal/storekey"
	"auditor/report"
	"auditor/sinks"
)

// parallelism is how many audiences are told at once, so that a slow sink holds up no other.
const parallelism = 4

// Audience is a channel, and the sink that reaches it.
type Audience struct {
	// Route is nil for the main channel, which hears everything and alone hears of failures.
	Route *route.Route
	Sink  sinks.Sink
}

func (a Audience) String() string {
	if a.Route == nil {
		return "the main channel"
	}
	return a.Route.Name()
}

func (a Audience) key(ref history.Ref) string {
	if a.Route == nil {
		return ref.Keys().ToldMain()
	}
	return ref.Keys().ToldRoute(a.Route.Name())
}

// Send tells each audience what it has not heard, if anything, and records that once the post has succeeded. So the
// next run posts whatever this one could not. Call it last, after every attempt, failed ones too, but not in a dry run.
//
// run carries the whole report, or none if the audit failed. Send fills in Changes and HTML, and narrows the report for
// a route. Findings and gaps are told only by the history's latest run. If the store is nil or cannot say what was told,
// or run.Err wraps [history.ErrRefused], only the failure and this run's deletions are posted, and nothing is written.
//
// One audience's error does not stop the others. All are returned, joined.
func Send(ctx context.Context, store sinks.Store, ref history.Ref, run sinks.Delivery, audiences ...Audience) error {
	if len(audiences) == 0 {
		return nil
	}
	if errors.Is(run.Err, history.ErrRefused) || store == nil {
		return each(audiences, func(i int) error { return audiences[i].tellBlind(ctx, run, nil) })
	}
	latest, unlock, err := begin(ctx, store, ref, run.Report)
	if err != nil {
		err = fmt.Errorf("find out what was announced before: %w", err)
		return errors.Join(err, each(audiences, func(i int) error { return audiences[i].tellBlind(ctx, run, err) }))
	}
	defer unlock()
	// Every audience's deletions are queued before the first post, since a post can hang until the process is killed.
	posts := make([]post, len(audiences))
	queueErr := each(audiences, func(i int) error {
		posts[i] = post{audience: audiences[i], store: store, key: audiences[i].key(ref), run: run, latest: latest}
		return posts[i].queue(ctx)
	})
	return errors.Join(queueErr, each(audiences, func(i int) error { return posts[i].send(ctx) }))
}

// begin waits for this run's turn, and says whether its report is the latest.
func begin(ctx context.Context, store sinks.Store, ref history.Ref, r *report.Report) (latest bool, unlock func(), err error) {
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

func each(audiences []Audience, do func(i int) error) error {
	errs := make([]error, len(audiences))
	var group errgroup.Group
	group.SetLimit(parallelism)
	for i := range audiences {
		group.Go(func() error {
			if err := do(i); err != nil {
				errs[i] = fmt.Errorf("announce to %s: %w", audiences[i], err)
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(errs...))
}

// view is the run as the audience may see it. A failure is for the operators, and may name another team's objects.
func (a Audience) view(run sinks.Delivery) sinks.Delivery {
	run.Changes = report.Changes{}
	if a.Route == nil {
		return run
	}
	run.Err, run.HTML = nil, nil
	if run.Report != nil {
		run.Report = a.Route.Narrow(run.Report)
	}
	return run
}

// tellBlind posts what cannot wait for a working store. Findings can: they are still untold when it returns.
func (a Audience) tellBlind(ctx context.Context, run sinks.Delivery, cause error) error {
	if run.Err == nil {
		run.Err = cause
	}
	view := a.view(run)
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
	return a.publish(ctx, view)
}

func (a Audience) publish(ctx context.Context, view sinks.Delivery) error {
	if view.Report != nil && view.HTML == nil {
		var page bytes.Buffer
		if err := report.Write(&page, view.Report, report.HTML, report.Options{}); err != nil {
			return err
		}
		view.HTML = page.Bytes()
	}
	return a.Sink.Publish(ctx, view)
}

// post is one audience's announcement of one run.
type post struct {
	audience Audience
	store    sinks.Store
	key      string
	run      sinks.Delivery
	latest   bool

	view sinks.Delivery
	// before is what the store holds. It is nil, and unreadable is set, if that could not be read.
	before     *told
	unreadable error
	// queued is before, and this run's actions.
	queued told
}

// queue stores the run's untold actions. Unlike a finding, a deletion is in no later report.
func (p *post) queue(ctx context.Context) error {
	p.view = p.audience.view(p.run)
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
		return p.audience.tellBlind(ctx, p.run, p.unreadable)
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
		if err = p.audience.publish(ctx, p.view); err != nil && !errors.Is(err, sinks.ErrUploadFailed) {
			return err
		}
	}
	// The message is out, so a shutdown that begins now must not cause it to be sent again.
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(lastWrite, cancel) })
	defer stopWatching()
	return errors.Join(err, p.record(lingering, after))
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
