// Package browser runs programs in a headless Chrome or Firefox, which it starts and
// stops. Both load the same harness, from servers on the loopback interface.
package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// An engine runs chunks in one browser, and replays in another that nothing else has
// tuned or can hold up.
type engine struct {
	*harness.Pool
	lane             func(runners.Script) batch.Lane
	prelude, script  string
	batches, replays *keeper
}

// A launcher starts a browser that keeps its files in dir.
type launcher func(ctx context.Context, dir string) (instance, error)

// newEngine starts the browser for chunks.
func newEngine(ctx context.Context, lane func(runners.Script) batch.Lane, batches, replays launcher) (*engine, instance, error) {
	e := &engine{lane: lane, batches: newKeeper(batches), replays: newKeeper(replays)}
	e.Pool = harness.NewPool(func(ctx context.Context, lane batch.Lane) (*harness.Realm, error) {
		return e.open(ctx, e.batches, lane, e.script, runners.Script{})
	})
	browser, err := e.batches.get(ctx)
	if err != nil {
		return nil, nil, errors.Join(err, e.Close())
	}
	return e, browser, nil
}

// runner makes a runner of the engine, with so many replays at once.
func (e *engine) runner(ctx context.Context, info runners.Info, options runners.Options, replays int) (runners.Runner, error) {
	e.prelude, e.script = options.Prelude, harness.Page(options.Prelude, false)
	return batch.Open(ctx, info, e, batch.Config{Transform: options.Transform, Replays: replays})
}

func (e *engine) Lane(script runners.Script) batch.Lane { return e.lane(script) }

func (e *engine) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return e.plain(ctx, e.replays, e.script, script)
}

// Survey leaves the browser for replays unstarted, since most runs never need it. Without
// a prelude there is nothing to find that the first chunk does not.
func (e *engine) Survey(ctx context.Context) (program.Trace, error) {
	if e.prelude == "" {
		return program.Trace{}, nil
	}
	return e.plain(ctx, e.batches, harness.Page(e.prelude, true), batch.Empty)
}

func (e *engine) plain(ctx context.Context, from *keeper, pageScript string, script runners.Script) (program.Trace, error) {
	lane := batch.Lane{DenyLocation: script.Setup.DenyLocation, Virtual: script.Alone && e.lane(script).Virtual}
	if lane.Virtual {
		script.Waits = 0
	}
	page, err := e.open(ctx, from, lane, pageScript, script)
	if failure, ok := errors.AsType[batch.Failure](err); ok {
		return program.Trace{End: failure.End, Detail: failure.Detail}, nil
	} else if err != nil {
		return program.Trace{}, err
	}
	defer page.Close()
	page.Send(harness.Load(script, lane.Virtual))
	return page.Plain(ctx, script, batch.ReplayPatience)
}

// Close stops the browsers first, which is faster than closing their pages.
func (e *engine) Close() error {
	defer e.Pool.Close()
	return errors.Join(e.batches.close(), e.replays.close())
}

// open returns a page whose harness waits for a command.
func (e *engine) open(ctx context.Context, from *keeper, lane batch.Lane, pageScript string, script runners.Script) (*harness.Realm, error) {
	browser, err := from.get(ctx)
	if err != nil {
		return nil, err
	}
	site, err := newSite(pageScript, script)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { site.stream.End(ctx.Err()) })()
	notLoaded := batch.Failure{End: program.Hung, Detail: "the page did not load, or its prelude does not end"}
	defer time.AfterFunc(batch.Stretch(startPatience), func() { site.stream.End(notLoaded) }).Stop()
	hide, err := browser.show(site, lane)
	if err != nil {
		site.stream.End(crash(fmt.Sprint("the browser cannot open a page: ", err)))
		site.close()
		return nil, site.stream.Cause()
	}
	page := &harness.Realm{Stream: site.stream, Send: site.send, Close: func() { hide(); site.close() }}
	select {
	case <-site.ready:
		return page, nil
	case <-site.stream.Ended():
		page.Close()
		return nil, site.stream.Cause()
	}
}

func crash(detail string) batch.Failure { return batch.Failure{End: program.Crashed, Detail: detail} }
