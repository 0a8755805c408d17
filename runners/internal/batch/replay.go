package batch

import (
	"context"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// replay believes a crash only the second time, since an engine can also be killed from
// outside, and neither a crash nor a hang unless the empty script still runs.
func (r *Runner) replay(ctx context.Context, script runners.Script, transformer string) (trace program.Trace, err error) {
	if err := r.replays.Acquire(ctx, 1); err != nil {
		return trace, err
	}
	defer r.replays.Release(1)
	if script.Source, err = transform(ctx, transformer, withoutHashbang(script.Source)); err != nil {
		return trace, err
	}
	crashed := false
	for try := 1; ; try++ {
		trace, err = r.replayOnce(ctx, script)
		switch {
		case err != nil || trace.End == program.Flooded:
			return trace, err
		case trace.End == program.Idle:
			if crashed {
				r.restarts.Add(1)
			}
			return trace, nil
		case trace.End == program.Crashed && !crashed && !script.Hasty:
			crashed = true
			continue
		}
		stalled, err := r.check(ctx, time.Now())
		if err != nil || !stalled || trace.End != program.Hung || script.Hasty || try >= stalledTries {
			return trace, err
		}
	}
}

func (r *Runner) replayOnce(ctx context.Context, script runners.Script) (program.Trace, error) {
	defer r.watch()()
	trace, err := r.engine.Replay(ctx, script)
	if err == nil && endedWell(trace) {
		r.health.finished.Add(1)
	}
	return trace, err
}
