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
	script           string
	batches, replays keeper
}

func (e *engine) start(ctx context.Context, options runners.Options, replays int, describe func(instance) runners.Info) (runners.Runner, error) {
	e.script = harness.Page(options.Prelude)
	e.Pool = harness.NewPool(func(ctx context.Context, lane batch.Lane) (*harness.Realm, error) {
		return e.open(ctx, &e.batches, lane, "")
	})
	browser, err := e.batches.get(ctx)
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return batch.Open(ctx, describe(browser), e, batch.Config{Transform: options.Transform, Replays: replays})
}

func (e *engine) Lane(script runners.Script) batch.Lane { return e.lane(script) }

func (e *engine) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	page, err := e.open(ctx, &e.replays, batch.Lane{DenyLocation: script.Setup.DenyLocation}, script.Source)
	if failure, ok := errors.AsType[batch.Failure](err); ok {
		return program.Trace{End: failure.End, Detail: failure.Detail}, nil
	} else if err != nil {
		return program.Trace{}, err
	}
	defer page.Close()
	page.Send(harness.Load(script))
	return page.Plain(ctx, script, batch.ReplayPatience)
}

// Close stops the browsers first, which is faster than closing their pages.
func (e *engine) Close() error {
	defer e.Pool.Close()
	return errors.Join(e.batches.close(), e.replays.close())
}

// open returns a page whose harness waits for a command.
func (e *engine) open(ctx context.Context, from *keeper, lane batch.Lane, source string) (*harness.Realm, error) {
	browser, err := from.get(ctx)
	if err != nil {
		return nil, err
	}
	site, err := newSite(e.script, source)
	if err != nil {
		return nil, err
	}
	hide, err := browser.show(site, lane)
	if err != nil {
		site.close()
		return nil, crash(fmt.Sprint("the browser cannot open a page: ", err))
	}
	page := &harness.Realm{Stream: site.stream, Send: site.send, Close: func() { hide(); site.close() }}
	select {
	case <-site.ready:
		return page, nil
	case <-site.stream.Ended():
		err = site.stream.Cause()
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(startPatience):
		err = errors.New("the page did not load, or its prelude does not end")
	}
	page.Close()
	return nil, err
}

func crash(detail string) batch.Failure { return batch.Failure{End: program.Crashed, Detail: detail} }
