package properties

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

const rulerTicks = 16

// ruler returns statements that print at each of the first ticks, by the plainest means there is.
func ruler(ticks int) []program.Stmt {
	p, err := program.Parse("", fmt.Sprintf(`let ticks = Promise.resolve();
		for (let tick = 1; tick <= %d; tick++) ticks = ticks.then(() => console.log('tick', tick));`, ticks))
	if err != nil {
		panic(err)
	}
	return p.Body
}

// isolate returns the steps that a fault needs. Where jobs are out of order, a shrunk
// program holds the faulty operation and a rival that it is seen against. Beside a
// ruler the rival can be shrunk away, and the ruler says by how many ticks the rest moved.
func (q *inquiry) isolate(ctx context.Context) (needs oracle.Ops, shift int) {
	if q.symptom().rule != oracle.JobOrder || !q.engine.Features.Has(program.Promises) || strings.Contains(q.script.Source, "'tick', tick") {
		return q.Ops, 0
	}
	ruled := *q
	if !ruled.failsBeside(ctx, ruler(rulerTicks), q.program) {
		return q.Ops, 0
	}
	core := ruled.shrink(ctx, ruler(rulerTicks))
	due, seen := moved(ruled.Violation.Expected, ruled.trace.Lines)
	if needs = ruled.Ops; due == seen || max(due, seen) == rulerTicks {
		return needs, 0
	}
	plainer := oracle.Telling(q.Ops) != oracle.Telling(needs) || strings.Count(q.script.Source, "\n") >= strings.Count(ruled.script.Source, "\n")
	if plainer && ruled.failsBeside(ctx, ruler(max(due, seen)), core) {
		q.failure = ruled.failure
	}
	return needs, seen - due
}

func (q *inquiry) failsBeside(ctx context.Context, prefix []program.Stmt, p *program.Program) bool {
	whole := withPrefix(prefix, p)
	q.subject = q.variant(whole, whole.String())
	q.measure(ctx, 2)
	return q.repeats == q.tries
}

// moved returns after how many ticks the first line that moved is due, and was seen.
func moved(expected, observed []string) (due, seen int) {
	isTick := func(line string) bool { return strings.HasPrefix(line, "tick ") }
	ticksBefore := func(lines []string, line string) int {
		return len(slices.DeleteFunc(slices.Clone(lines[:slices.Index(lines, line)]), func(l string) bool { return !isTick(l) }))
	}
	for _, line := range expected[:min(len(expected), 10*rulerTicks)] {
		if !isTick(line) && slices.Contains(observed, line) {
			if due, seen = ticksBefore(expected, line), ticksBefore(observed, line); due != seen {
				break
			}
		}
	}
	return due, seen
}
