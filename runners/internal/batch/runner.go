package batch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/program"
)

// A Runner is a runners.Runner when S and I are that package's Script and Info.
type Runner[S ~Script, I any] struct {
	info I
	*supervisor

	life  context.Context
	calls sync.RWMutex
	close func() error
}

// A supervisor is what the calls of one runner share.
type supervisor struct {
	engine    Engine
	transform string
	replays   *semaphore.Weighted
	restarts  atomic.Int64
}

// Config is what a runner needs besides its engine.
type Config struct {
	Transform string
	// Replays is the most replays to have going at once.
	Replays int
}

// New returns a runner that owns engine, and closes it at the latest when ctx ends.
func New[S ~Script, I any](ctx context.Context, info I, engine Engine, config Config) *Runner[S, I] {
	life, end := context.WithCancel(ctx)
	r := &Runner[S, I]{info: info, life: life, supervisor: &supervisor{
		engine:    engine,
		transform: config.Transform,
		replays:   semaphore.NewWeighted(int64(config.Replays)),
	}}
	r.close = sync.OnceValue(func() error {
		end()
		r.calls.Lock()
		defer r.calls.Unlock()
		return engine.Close()
	})
	context.AfterFunc(life, func() { _ = r.close() }) // Close still returns the error
	return r
}

// Check runs one line, so that a broken engine, prelude or transformer shows at
// once. It closes r unless all is well.
func (r *Runner[S, I]) Check(ctx context.Context) error {
	traces, err := r.Run(ctx, []S{S(Script{Source: "console.log('ready');", Uses: program.Sync})})
	if err == nil && len(traces[0].Lines) == 0 {
		err = fmt.Errorf("the engine cannot run a script: %s", traces[0].Detail)
	}
	if err != nil {
		return errors.Join(err, r.Close())
	}
	return nil
}

// Info describes the engine.
func (r *Runner[S, I]) Info() I { return r.info }

// Restarts counts the failures that no single script repeated.
func (r *Runner[S, I]) Restarts() int { return int(r.restarts.Load()) }

// Close ends the calls under way, and then the engine.
func (r *Runner[S, I]) Close() error { return r.close() }

// Run returns a trace for each script.
func (r *Runner[S, I]) Run(ctx context.Context, batch []S) ([]program.Trace, error) {
	run := run{supervisor: r.supervisor, scripts: make([]Script, len(batch)), traces: make([]program.Trace, len(batch))}
	for i, script := range batch {
		run.scripts[i] = Script(script)
	}
	if err := r.call(ctx, run.all); err != nil {
		return nil, err
	}
	return run.traces, nil
}

// Replay runs one script as a user would.
func (r *Runner[S, I]) Replay(ctx context.Context, script S) (trace program.Trace, err error) {
	err = r.call(ctx, func(ctx context.Context) error {
		trace, err = r.replay(ctx, Script(script), r.transform)
		return err
	})
	return trace, err
}

// call does work under a context that also ends with the runner.
func (r *Runner[S, I]) call(ctx context.Context, work func(context.Context) error) error {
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
