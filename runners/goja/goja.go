// Package goja runs programs on github.com/dop251/goja, in this process: under a
// small host of our own, or under the event loop of goja_nodejs.
package goja

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	js "github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// New returns a runner for goja with HTML's timers on a virtual clock.
func New(options runners.Options) (runners.Runner, error) {
	cores := batch.Cores(options.Jobs)
	info := runners.Info{
		Name: "goja", Version: moduleVersion("github.com/dop251/goja"), Host: program.Web,
		Deviations: program.Lagging, BatchSize: 48, Width: cores,
	}
	return open(info, options, cores, func(prelude *js.Program) batch.Engine { return virtualEngine{prelude} })
}

func open(info runners.Info, options runners.Options, replays int, engine func(prelude *js.Program) batch.Engine) (_ runners.Runner, err error) {
	var prelude *js.Program
	if options.Prelude != "" {
		if prelude, err = compile(options.Prelude); err != nil {
			return nil, fmt.Errorf("prelude: %w", err)
		}
	}
	return batch.Open(context.Background(), info, engine(prelude), batch.Config{Transform: options.Transform, Replays: replays})
}

func moduleVersion(path string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == path {
				return module.Version
			}
		}
	}
	return "unknown"
}

type virtualEngine struct{ prelude *js.Program }

func (virtualEngine) Close() error { return nil }

// Lane keeps a chunk small when each of its scripts needs a runtime, since every
// runtime loads the whole bundle.
func (e virtualEngine) Lane(script runners.Script) batch.Lane {
	if e.needsOwnRuntime(script) {
		return batch.Lane{Size: 16}
	}
	return batch.Lane{Size: 128}
}

// needsOwnRuntime is true after any prelude, whose state must not carry over.
func (e virtualEngine) needsOwnRuntime(script runners.Script) bool {
	return e.prelude != nil || script.Uses.Has(program.Patches)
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
		if i == len(traces)-1 || traces[i].End != program.Idle || e.needsOwnRuntime(chunk.Scripts[i]) {
			shared.close()
			shared = nil
		}
	}
	return traces, nil
}

func (e virtualEngine) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return replay(script, func(plain source) (program.Trace, error) {
		session, err := e.open(ctx, plain, batch.Patience(script, batch.ReplayPatience))
		if err != nil {
			return program.Trace{}, err
		}
		defer session.close()
		return session.run(0), nil
	})
}

// A session is a runtime with its loop, under a watchdog.
type session struct {
	run   func(id int) program.Trace
	close func()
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
