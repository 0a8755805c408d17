package trial_test

import (
	"context"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

const putsOffDrain = `process.on('uncaughtException', () => {});
process.nextTick(() => {
  setImmediate(() => console.log('immediate'));
  setTimeout(() => console.log('timeout'), 2);
  Promise.resolve().then(() => console.log('job'));
  throw 0;
});`

// A staleNode drains before a timer in a batch, as a kept process once did in a longer program.
type staleNode struct{ runners.Runner }

func (n staleNode) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	traces, err := n.Runner.Run(ctx, batch)
	for i := range traces {
		if batch[i].Source == putsOffDrain && !batch[i].Alone {
			traces[i] = program.Trace{Lines: strings.Fields("job timeout immediate")}
		}
	}
	return traces, err
}

func TestADrainThatWasPutOffIsJudgedInAFreshProcess(t *testing.T) {
	p, err := program.Parse("", putsOffDrain)
	if err != nil {
		t.Fatal(err)
	}
	bench, err := trial.Open(t.Context(), staleNode{enginetest.Open(t, "node")}, trial.Terms{})
	if err != nil {
		t.Fatal(err)
	}
	o, err := bench.Try(t.Context(), trial.Batched, trial.NewSubject(p, putsOffDrain, trial.Origin{}), 1)
	if err != nil || !o.Legal() {
		t.Errorf("%q is judged %v: %v", o.Trace.Lines, o.Verdict, err)
	}
}
