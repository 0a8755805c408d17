package batch

import (
	"context"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// A stallingEngine hangs on its first replays, whatever they are.
type stallingEngine struct {
	Engine
	stalls int
}

func (e *stallingEngine) Close() error { return nil }

func (e *stallingEngine) Replay(context.Context, runners.Script) (trace program.Trace, _ error) {
	if e.stalls--; e.stalls >= 0 {
		trace.End = program.Hung
	}
	return trace, nil
}

func TestAStalledMachineIsNoHang(t *testing.T) {
	for stalls, want := range map[int]program.Ending{1: program.Hung, 2: program.Idle, 6: program.Idle} {
		runner := New(t.Context(), runners.Info{}, &stallingEngine{stalls: stalls}, Config{Replays: 1})
		if trace, err := runner.Replay(t.Context(), runners.Script{Source: "0"}); err != nil || trace.End != want {
			t.Errorf("after %d stalls: %v, %v", stalls, trace.End, err)
		}
	}
}
