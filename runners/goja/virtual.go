package goja

import (
	"context"
	"time"

	js "github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// New is Open with no context.
func New(options runners.Options) (runners.Runner, error) { return Open(context.Background(), options) }

// Open returns a runner for goja with HTML's timers on a virtual clock. It is closed at
// the latest when ctx ends.
func Open(ctx context.Context, options runners.Options) (runners.Runner, error) {
	cores := batch.Cores(options.Jobs)
	info := runners.Info{
		Name: "goja", Version: moduleVersion("github.com/dop251/goja"), Host: program.Web,
		Deviations: program.Lagging, BatchSize: 48, Width: cores,
		Supplied: []runners.Supply{{Feature: program.Microtasks}, {Feature: program.Timeouts}, {Feature: program.Intervals}},
	}
	return open(ctx, info, options, cores, func(prelude *js.Program) batch.Engine { return virtualEngine{prelude} })
}

type virtualEngine struct{ prelude *js.Program }

func (virtualEngine) Close() error { return nil }

// Lane keeps a chunk small when each of its scripts needs a runtime, since every
// runtime loads the whole bundle.
func (e virtualEngine) Lane(script runners.Script) batch.Lane {
	if needsOwnRuntime(script, e.prelude) {
		return batch.Lane{Size: 16}
	}
	return batch.Lane{Size: 128}
}

func (e virtualEngine) Run(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	bundle, err := compileBundle(chunk)
	if err != nil {
		return nil, err
	}
	traces := make([]program.Trace, len(chunk.IDs))
	var shared *session
	for i, id := range chunk.IDs {
		if shared == nil {
			if shared, err = e.open(ctx, bundle, batch.Patience(chunk.Scripts[i], batch.ChunkPatience)); err != nil {
				return nil, err
			}
		}
		traces[i] = shared.run(id)
		if i == len(traces)-1 || !shared.reusable() || needsOwnRuntime(chunk.Scripts[i], e.prelude) {
			shared.close()
			shared = nil
		}
	}
	return traces, nil
}

func (e virtualEngine) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return replay(script, func(plain source) (program.Trace, error) {
		script.Waits = 0 // they take no time here
		session, err := e.open(ctx, plain, batch.Patience(script, batch.ReplayPatience))
		if err != nil {
			return program.Trace{}, err
		}
		defer session.close()
		return session.run(0), nil
	})
}

func (e virtualEngine) Survey(ctx context.Context) (program.Trace, error) {
	return survey(ctx, e, newVirtualLoop().realm, e.prelude)
}

// A session is a runtime with its loop, under a watchdog.
type session struct {
	run      func(id int) program.Trace
	reusable func() bool
	close    func()
}

func (e virtualEngine) open(ctx context.Context, code source, patience time.Duration) (*session, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	loop := newVirtualLoop()
	stop := func() { loop.stop(batch.Hang) }
	watchdog, detach := time.AfterFunc(batch.ReplayPatience, stop), context.AfterFunc(ctx, stop)
	start := loop.load(code)
	s := &session{
		run: func(id int) program.Trace {
			watchdog.Reset(patience)
			return loop.run(func() { start(id) })
		},
		reusable: loop.reusable,
		close: func() {
			watchdog.Stop()
			detach()
		},
	}
	if err := loop.usePrelude(e.prelude); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}
