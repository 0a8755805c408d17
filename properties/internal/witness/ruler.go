package witness

import (
	"context"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/gen/small"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

func ruler(ticks int) []program.Stmt { return []program.Stmt{small.Ruler(ticks)} }

// dropRuler takes away the ruler that a program begins with. If the failure needs it, dropRuler
// shrinks the rest beside it instead, and reports that.
func (q *inquiry) dropRuler(ctx context.Context) (needed bool) {
	if !strings.HasPrefix(q.Script.Source, small.RulerLine) { // one that is cut to length is left as it is
		return q.Shift != 0
	}
	if q.adopt(ctx, q.beside(nil, withoutPrefix(1, q.Program))) {
		return false
	}
	q.shrinkBesideRuler(ctx)
	return true
}

// addRuler looks for the fault's own steps. Where jobs are out of order, a shrunk program holds
// the faulty operation and a rival that it is seen against. Beside a ruler the rival can be shrunk away.
func (q *inquiry) addRuler(ctx context.Context) {
	if symptomOf(q.Outcome).rule != oracle.JobOrder || !q.bench.Features.Has(program.Promises) || strings.Contains(q.Script.Source, "'tick'") {
		return
	}
	ruled := *q
	if !ruled.adopt(ctx, q.beside(ruler(small.RulerTicks), q.Program)) {
		return
	}
	ruled.shrinkBesideRuler(ctx)
	needs := q.Needs.Shared(ruled.Needs)
	if ruled.Shift != 0 && strings.Count(ruled.Script.Source, "\n") <= strings.Count(q.Script.Source, "\n") {
		q.Witness = ruled.Witness
	}
	q.Needs = needs
}

// shrinkBesideRuler also reads off by how many ticks the rest moved, and cuts the ruler to that length.
func (q *inquiry) shrinkBesideRuler(ctx context.Context) {
	q.shrink(ctx, ruler(small.RulerTicks), nil)
	due, seen := moved(q.Violation.Expected, q.Trace.Lines)
	shortest := min(due, seen) + 1
	if due != seen && max(due, seen) < small.RulerTicks {
		q.Shift, shortest = seen-due, max(due, seen)
	}
	core := withoutPrefix(1, q.Program)
	for ticks := shortest; ticks < small.RulerTicks; ticks++ {
		if q.adopt(ctx, q.beside(ruler(ticks), core)) {
			break
		}
	}
	q.Needs = q.Facts
}

// adopt makes a variant the witness if it fails too.
func (q *inquiry) adopt(ctx context.Context, variant *trial.Subject) bool {
	sound, err := oracle.PredictContext(ctx, q.Program, q.bench.Host)
	if err != nil || !q.mayShow(ctx, variant, sound) {
		return false
	}
	shown, _ := q.failing(ctx, []*trial.Subject{variant}, q.runsPerCandidate())
	if shown[0] != nil {
		q.Failure = shown[0]
	}
	return shown[0] != nil
}

// moved returns after how many ticks the first line that moved is due, and was seen.
func moved(expected, observed []string) (due, seen int) {
	isTick := func(line string) bool { return strings.HasPrefix(line, "tick ") }
	ticksBefore := func(lines []string, line string) int {
		return len(slices.DeleteFunc(slices.Clone(lines[:slices.Index(lines, line)]), func(l string) bool { return !isTick(l) }))
	}
	for _, line := range expected[:min(len(expected), 10*small.RulerTicks)] {
		if isTick(line) || !slices.Contains(observed, line) {
			continue
		}
		due, seen = ticksBefore(expected, line), ticksBefore(observed, line)
		if due != seen {
			break
		}
	}
	return due, seen
}
