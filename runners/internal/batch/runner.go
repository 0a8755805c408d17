package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// longestRealWait is the most that a replay waits on the real clock, if it has a choice.
const longestRealWait = time.Minute

// A Runner is the runners.Runner of any Engine.
type Runner struct {
	info     runners.Info
	engine   Engine
	config   Config
	replays  *semaphore.Weighted
	restarts atomic.Int64
	health   health

	life  context.Context
	end   context.CancelCauseFunc
	calls sync.RWMutex
	close func() error
}

// Config is what a runner needs besides its engine.
type Config struct {
	Transform string
	// Replays is the most replays to have going at once.
	Replays int
	// Independent says that one more replay is cheap, and that no other can hold it up.
	Independent bool
}

// New returns a runner that owns engine, and closes it at the latest when ctx ends.
func New(ctx context.Context, info runners.Info, engine Engine, config Config) *Runner {
	r := &Runner{info: info, engine: engine, config: config, replays: semaphore.NewWeighted(int64(config.Replays))}
	r.health.turn = make(chan struct{}, 1)
	r.life, r.end = context.WithCancelCause(ctx)
	r.close = sync.OnceValue(func() error {
		r.end(nil)
		r.calls.Lock()
		defer r.calls.Unlock()
		return engine.Close()
	})
	context.AfterFunc(r.life, func() { _ = r.close() }) // Close still returns the error
	return r
}

// Open is New, and then runs the empty script and one line, so that a broken engine,
// prelude or transformer shows at once.
func Open(ctx context.Context, info runners.Info, engine Engine, config Config) (runners.Runner, error) {
	r := New(ctx, info, engine, config)
	err := r.call(ctx, r.survey)
	// A slow engine has just shown that it prints, and a second start would eat a short campaign's time.
	if err == nil && (config.Transform != "" || r.health.usual < time.Second) {
		err = r.greet(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// suppliedAs names the global through which the harness supplies a feature.
var suppliedAs = map[program.Features]string{
	program.Microtasks: "queueMicrotask", program.Timeouts: "setTimeout", program.Intervals: "setInterval",
}

// survey finds what the prelude replaced, which the harness then no longer supplies.
func (r *Runner) survey(ctx context.Context) error {
	start := time.Now()
	trace, err := r.engine.Survey(ctx)
	if err == nil && trace.End == program.Crashed { // it may have been killed from outside
		trace, err = r.engine.Survey(ctx)
	}
	if err != nil {
		return err
	}
	if !endedWell(trace) {
		return broken(trace)
	}
	r.health.usual = time.Since(start)
	r.info.Replaced = slices.DeleteFunc(trace.Lines, func(name string) bool { return name == Drain })
	slices.Sort(r.info.Replaced)
	r.info.Supplied = slices.DeleteFunc(r.info.Supplied, func(supply runners.Supply) bool {
		return slices.Contains(r.info.Replaced, suppliedAs[supply.Feature])
	})
	return nil
}

func (r *Runner) greet(ctx context.Context) error {
	traces, err := r.Run(ctx, []runners.Script{{Source: "console.log('ready');", Uses: program.Sync}})
	if err == nil && len(traces[0].Lines) == 0 {
		return fmt.Errorf("the engine cannot run a script: %s", cmp.Or(traces[0].Detail, "console.log prints nothing"))
	}
	return err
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
	script.RealClock = script.RealClock || script.Waits <= longestRealWait
	err = r.call(ctx, func(ctx context.Context) error {
		trace, err = r.replay(ctx, script, r.config.Transform)
		if err == nil && trace.Status != 0 { // the engine may have come to end so on any script
			_, err = r.check(ctx, time.Now())
		}
		return err
	})
	return trace, err
}

// call does work under a context that also ends with the runner.
func (r *Runner) call(ctx context.Context, work func(context.Context) error) error {
	r.calls.RLock()
	defer r.calls.RUnlock()
	if r.life.Err() != nil {
		return r.whyClosed()
	}
	inner, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.life, cancel)()
	err := work(inner)
	// Whatever else happened was caused by these.
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case r.life.Err() != nil:
		return r.whyClosed()
	}
	return err
}

func (r *Runner) whyClosed() error {
	cause := context.Cause(r.life)
	if errors.Is(cause, runners.ErrBroken) {
		return cause
	}
	return fmt.Errorf("the runner is closed: %w", r.life.Err())
}
