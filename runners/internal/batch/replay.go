package batch

import (
	"context"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// stalledTries bounds the replays of a hang while the machine is stalled.
const stalledTries = 10

// replay believes a crash only the second time, since an engine can also be killed
// from outside.
func (r *Runner) replay(ctx context.Context, script runners.Script, transformer string) (trace program.Trace, err error) {
	if err := r.replays.Acquire(ctx, 1); err != nil {
		return trace, err
	}
	defer r.replays.Release(1)
	if script.Source, err = transform(ctx, transformer, withoutHashbang(script.Source)); err != nil {
		return trace, err
	}
	trace, err = r.engine.Replay(ctx, script)
	for try := 0; try < stalledTries && err == nil && trace.End == program.Hung && !script.Hasty && r.stalled(ctx); try++ {
		trace, err = r.engine.Replay(ctx, script)
	}
	if err != nil || trace.End != program.Crashed || script.Hasty {
		return trace, err
	}
	if trace, err = r.engine.Replay(ctx, script); err == nil && trace.End == program.Idle {
		r.restarts.Add(1)
	}
	return trace, err
}

// stalled reports whether even an empty script is slow, as on a machine that has stopped for a while.
func (r *Runner) stalled(ctx context.Context) bool {
	trace, err := r.engine.Replay(ctx, runners.Script{Source: ";", Uses: program.Sync, Hasty: true})
	return err == nil && trace.End == program.Hung
}
