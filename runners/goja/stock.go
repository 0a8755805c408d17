package goja

import (
	"context"

	js "github.com/dop251/goja"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

const (
	// loopsPerCore is high because a loop on the real clock mostly waits.
	loopsPerCore = 48
	// loopLifespan is the number of scripts after which a loop is replaced. Making one
	// costs as much as running a script.
	loopLifespan = 64
)

// NewNodeJS is OpenNodeJS with no context.
func NewNodeJS(options runners.Options) (runners.Runner, error) {
	return OpenNodeJS(context.Background(), options)
}

// OpenNodeJS returns a runner for the stock event loop and console of
// github.com/dop251/goja_nodejs, on the real clock. It is closed at the latest when ctx ends.
func OpenNodeJS(ctx context.Context, options runners.Options) (runners.Runner, error) {
	loops := loopsPerCore * batch.Cores(options.Jobs)
	info := runners.Info{
		Name: "goja-nodejs", Version: moduleVersion("github.com/dop251/goja_nodejs"), Host: program.Web,
		Deviations: program.UnknownEngine, BatchSize: 128, Width: 4 * batch.Cores(options.Jobs),
		Supplied: []runners.Supply{{Feature: program.Microtasks}},
	}
	return open(ctx, info, options, loops, func(prelude *js.Program) batch.Engine {
		return stockEngine{prelude, semaphore.NewWeighted(int64(loops)), make(chan *stockLoop, loops)}
	})
}

type stockEngine struct {
	prelude *js.Program
	slots   *semaphore.Weighted
	// idle holds the loops that scripts have left clean. It has room for one for each slot.
	idle chan *stockLoop
}

func (stockEngine) Close() error { return nil }

// Lane keeps chunks small, since the runtime of each script loads the whole bundle.
func (stockEngine) Lane(runners.Script) batch.Lane { return batch.Lane{Size: 8} }

func (e stockEngine) Run(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	bundle, err := compileBundle(chunk)
	if err != nil {
		return nil, err
	}
	traces := make([]program.Trace, len(chunk.IDs))
	group, ctx := errgroup.WithContext(ctx)
	for i, id := range chunk.IDs {
		group.Go(func() (err error) {
			traces[i], err = e.run(ctx, chunk.Scripts[i], bundle, id, chunkPings)
			return err
		})
	}
	return traces, group.Wait()
}

func (e stockEngine) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return replay(script, func(plain source) (program.Trace, error) { return e.run(ctx, script, plain, 0, replayPings) })
}

func (e stockEngine) Survey(ctx context.Context) (program.Trace, error) {
	loop := newStockLoop()
	defer loop.events.Terminate()
	return survey(ctx, e, loop.realm, e.prelude)
}

// run runs a script in a loop of its own, or if it can share in one that others have left clean.
func (e stockEngine) run(ctx context.Context, script runners.Script, code source, id int, stuckAfter int32) (program.Trace, error) {
	if err := e.slots.Acquire(ctx, 1); err != nil {
		return program.Trace{}, err
	}
	defer e.slots.Release(1)
	shared := code.bundled && !needsOwnRuntime(script, e.prelude)
	loop := e.take(shared)
	loop.grace = script.Waits
	trace, err := loop.run(ctx, e.prelude, code, id, stuckAfter)
	if shared && err == nil && loop.runs < loopLifespan && loop.clean() {
		e.idle <- loop
	}
	return trace, err
}

func (e stockEngine) take(shared bool) *stockLoop {
	if shared {
		select {
		case loop := <-e.idle:
			return loop
		default:
		}
	}
	return newStockLoop()
}
