// Package browser runs programs in a headless Chrome or Firefox, which it starts and
// stops. Both load the same harness, from servers on the loopback interface.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/child"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// startPatience bounds the start of a browser, and the loading of a page.
const startPatience = time.Minute

// An instance is a running browser.
type instance interface {
	// show loads the site in a new page, and ends the site's stream if that page dies.
	show(*site, batch.Lane) (hide func(), err error)
	alive() bool
	// stop kills the browser, and waits for that.
	stop()
}

// A keeper starts a browser when one is needed, and again when that has died.
type keeper struct {
	// launch starts a browser that keeps its files in dir.
	launch func(ctx context.Context, dir string) (instance, error)

	mu      sync.Mutex
	current instance
	dir     string
}

func (k *keeper) get(ctx context.Context) (_ instance, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current != nil && k.current.alive() {
		return k.current, nil
	}
	// The second try is for a browser that was killed as it started.
	for range 2 {
		if err = errors.Join(k.close(), ctx.Err()); err != nil {
			break
		}
		if k.dir, err = os.MkdirTemp("", "loopcheck-"); err != nil {
			break
		}
		starting, cancel := context.WithTimeout(ctx, startPatience)
		k.current, err = k.launch(starting, k.dir)
		cancel()
		if err == nil {
			break
		}
	}
	return k.current, err
}

func (k *keeper) close() error {
	if k.current != nil {
		k.current.stop()
		k.current = nil
	}
	return child.RemoveAll(k.dir)
}

// An engine runs chunks in one browser, and replays in another that nothing else has
// tuned or can hold up.
type engine struct {
	*harness.Pool
	lane             func(batch.Script) batch.Lane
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
	runner := batch.New[runners.Script](ctx, describe(browser), e, batch.Config{Transform: options.Transform, Replays: replays})
	if err := runner.Check(ctx); err != nil {
		return nil, err
	}
	return runner, nil
}

func (e *engine) Lane(script batch.Script) batch.Lane { return e.lane(script) }

func (e *engine) Replay(ctx context.Context, script batch.Script) (program.Trace, error) {
	page, err := e.open(ctx, &e.replays, batch.Lane{DenyLocation: script.Setup.DenyLocation}, script.Source)
	if failure, ok := errors.AsType[batch.Failure](err); ok {
		return program.Trace{End: failure.End, Detail: failure.Detail}, nil
	} else if err != nil {
		return program.Trace{}, err
	}
	defer page.Close()
	page.Send(harness.Load(script))
	return page.Plain(ctx, batch.Patience(script, batch.ReplayPatience))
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
