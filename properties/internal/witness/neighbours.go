package witness

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/gen/shrink"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

// A Neighbour is a program that is one edit smaller than a witness, and so lies near the edge of its trigger.
type Neighbour struct {
	*trial.Subject
	trial.Outcome
	Facts *oracle.Facts
}

const mostNeighbours = 40

// Neighbours runs those that are sound, by the edits that take least away. It spares a crash
// or a hang, whose neighbours could each take long.
func (w Witness) Neighbours(ctx context.Context, bench *trial.Bench) ([]Neighbour, error) {
	sound, err := oracle.PredictContext(ctx, w.Program, bench.Host)
	if err != nil || w.Broke() {
		return nil, ctx.Err()
	}
	q := inquiry{Witness: w, bench: bench}
	var subjects []*trial.Subject
	for _, c := range slices.Backward(shrink.Neighbours(w.Program)) {
		v := w.Variant(c.Program, c.Source)
		if len(subjects) < mostNeighbours && q.mayShow(ctx, v, sound) {
			subjects = append(subjects, v)
		}
	}
	outcomes, err := bench.Test(ctx, trial.Batched, subjects, q.runsPerCandidate())
	if err != nil { // a transformer may refuse an odd one
		return nil, ctx.Err()
	}
	neighbours := make([]Neighbour, len(subjects))
	for i, subject := range subjects {
		neighbours[i] = Neighbour{subject, outcomes[i], oracle.FactsOf(ctx, subject.Program, bench.Host)}
	}
	return neighbours, nil
}

// Contrasts reports whether a neighbour passes although it prints as many lines as the witness
// should. Then it is the fault that is gone, and not just the sight of it.
func (w Witness) Contrasts(n Neighbour) bool {
	return n.Legal() && len(n.Trace.Lines) >= len(w.Violation.Expected)
}
