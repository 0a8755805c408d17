package batch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// A Runner is the runners.Runner of any Engine.
type Runner struct {
	info      runners.Info
	engine    Engine
	transform string
	replays   *semaphore.Weighted
	restarts  atomic.Int64

	life  context.Context
	calls sync.RWMutex
	close func() error
}

// Config is what a runner needs besides its engine.
type Config struct {
	Transform string
	// Replays is the most replays to have going at once.
	Replays int
}

// New returns a runner that owns engine, and closes it at the latest when ctx ends.
func New(ctx context.Context, info runners.Info, engine Engine, config Config) *Runner {
	life, end := context.WithCancel(ctx)
	r := &Runner{info: info, engine: engine, transform: config.Transform, replays: semaphore.NewWeighted(int64(config.Replays)), life: life}
	r.close = sync.OnceValue(func() error {
		end()
		r.calls.Lock()
		defer r.calls.Unlock()
		return engine.Close()
	})
	context.AfterFunc(life, func() { _ = r.close() }) // Close still returns the error
	return r
}

// Open is New, and then runs one line, so that a broken engine, prelude or transformer
// shows at once.
func Open(ctx context.Context, info runners.Info, engine Engine, config Config) (runners.Runner, error) {
	r := New(ctx, info, engine, config)
	traces, err := r.Run(ctx, []runners.Script{{Source: "console.log('ready');", Uses: program.Sync}})
	if err == nil && len(traces[0].Lines) == 0 {
		err = fmt.Errorf("the engine cannot run a script: %s", traces[0].Detail)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Info describes the engine.
func (r *Runner) Info() runners.Info { return r.info }

// Restarts counts the failures that no single script repeated.
func (r *Runner) Restarts() int { return int(r.restarts.Load()) }

// Close ends the calls under way, and then the engine.
func (r *Runner) Close() error { return r.close() }

// Run returns a trace for each script.
func (r *Runner) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	run := run{Runner: r, scripts: batch, traces: make([]program.Trace, len(batch))}
	if err := r.call(ctx, run.all); err != nil {
		return nil, err
	}
	return run.traces, nil
}

// Replay runs one script as a user would.
func (r *Runner) Replay(ctx context.Context, script runners.Script) (trace program.Trace, err error) {
	err = r.call(ctx, func(ctx context.Context) error {
		trace, err = r.replay(ctx, script, r.transform)
		return err
	})
	return trace, err
}

// call does work under a context that also ends with the runner.
func (r *Runner) call(ctx context.Context, work func(context.Context) error) error {
	r.calls.RLock()
	defer r.calls.RUnlock()
	if err := r.life.Err(); err != nil {
		return fmt.Errorf("the runner is closed: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.life, cancel)()
	err := work(ctx)
	if ctx.Err() != nil {
		return ctx.Err() // whatever else happened was caused by this
	}
	return err
}
