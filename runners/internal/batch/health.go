package batch

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// Empty is the script by which a broken engine is told from a fault that a program shows.
var Empty = runners.Script{Source: ";", Uses: program.Sync}

const (
	// suspicion is how long a run goes on before the engine is checked beside it. With
	// ReplayPatience for that check, a broken engine is known within 15 s.
	suspicion = 3 * time.Second
	// stalledTries bounds the tries of a script while the machine is stalled.
	stalledTries = 10
)

// A health is what a runner knows of whether its engine works.
type health struct {
	// turn is held during a check, and guards checked and stalled.
	turn    chan struct{}
	checked time.Time
	// stalled says that the last check passed slowly, as on a machine that stopped for a while.
	stalled bool
	// usual is how long the empty script took at the start.
	usual time.Duration
	// finished counts the replays that ended well.
	finished atomic.Int64
}

func endedWell(trace program.Trace) bool { return trace.End == program.Idle && trace.Status == 0 }

func broken(trace program.Trace) error { return fmt.Errorf("%w: %s", runners.ErrBroken, trace.Detail) }

// check runs the empty script, unless that has passed since the given time. If the engine
// is broken, that ends every call of the runner.
func (r *Runner) check(ctx context.Context, since time.Time) (stalled bool, err error) {
	select {
	case r.health.turn <- struct{}{}:
		defer func() { <-r.health.turn }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	if !r.health.checked.Before(since) {
		return r.health.stalled, nil
	}
	stalled, err = r.tryEmpty(ctx)
	if errors.Is(err, runners.ErrBroken) {
		r.end(err)
	}
	if err == nil {
		r.health.checked, r.health.stalled = time.Now(), stalled
	}
	return stalled, err
}

// tryEmpty believes a crash the second time, and a hang if nothing else ended meanwhile
// and the machine kept time.
func (r *Runner) tryEmpty(ctx context.Context) (stalled bool, err error) {
	for try := 1; ; try++ {
		start, finished := time.Now(), r.health.finished.Load()
		trace, err := r.engine.Replay(ctx, Empty)
		took := time.Since(start)
		hung := trace.End == program.Hung
		onTime := took >= ReplayPatience && took < Stretch(ReplayPatience+r.health.usual)+time.Second
		switch {
		case err != nil || ctx.Err() != nil:
			return false, errors.Join(err, ctx.Err())
		case endedWell(trace):
			return try > 1 || took > 2*r.health.usual+time.Second, nil
		case hung && r.health.finished.Load() != finished:
			return true, nil
		case hung && onTime, !hung && try > 1, try == stalledTries:
			return false, broken(trace)
		}
	}
}

// watch has the engine checked if the run that is about to start goes on for long.
func (r *Runner) watch() (stop func() bool) {
	if !r.config.Independent {
		return func() bool { return false }
	}
	return time.AfterFunc(suspicion, func() {
		_ = r.call(context.Background(), func(ctx context.Context) error { // the calls under way get the error
			_, err := r.check(ctx, time.Now().Add(-suspicion))
			return err
		})
	}).Stop
}
