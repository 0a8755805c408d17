package properties

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// The ruler prints so many lines that begin so.
const rulerTicks, tickLabel = 16, "tick "

// ruler prints at each of the first ticks, by the plainest means there is.
var ruler = sync.OnceValue(func() []program.Stmt {
	p, err := program.Parse("", `let chain = Promise.resolve();
		for (let n = 1; n <= `+strconv.Itoa(rulerTicks)+`; n++) chain = chain.then(() => console.log('tick', n));`)
	if err != nil {
		panic(err)
	}
	return p.Body
})

// isolate returns the steps that a fault needs. Where jobs are out of order, a shrunk
// program holds the faulty operation and a rival that it is seen against. Beside a
// ruler the rival can be shrunk away, and the ruler says by how many ticks the rest moved.
func (q *inquiry) isolate(ctx context.Context) (needs oracle.Ops, shift int) {
	if q.symptom().rule != oracle.JobOrder || !q.engine.Features.Has(program.Promises) {
		return q.Ops, 0
	}
	ruled := *q
	whole := withPrefix(ruler(), q.program)
	ruled.subject = q.variant(whole, whole.String())
	if ruled.measure(ctx, 2); ruled.repeats < ruled.tries {
		return q.Ops, 0
	}
	ruled.shrink(ctx, ruler())
	needs, shift = ruled.Ops, ticksMoved(ruled.Violation.Expected, ruled.trace.Lines)
	if oracle.Telling(q.Ops) != oracle.Telling(needs) || strings.Count(q.script.Source, "\n") > strings.Count(ruled.script.Source, "\n") {
		ruled.shrink(ctx, nil)
		q.failure = ruled.failure
	}
	return needs, shift
}

// ticksMoved returns how many ticks late the first line that moved is.
func ticksMoved(expected, observed []string) int {
	ticks := func(lines []string) map[string]int {
		at, tick := map[string]int{}, 0
		for _, line := range lines {
			if _, seen := at[line]; strings.HasPrefix(line, tickLabel) {
				tick++
			} else if !seen {
				at[line] = tick
			}
		}
		return at
	}
	due, seen := ticks(expected), ticks(observed)
	for _, line := range expected {
		if slices.Contains(observed, line) && seen[line] != due[line] {
			if seen[line] == rulerTicks || due[line] == rulerTicks { // past the ruler's end
				return 0
			}
			return seen[line] - due[line]
		}
	}
	return 0
}
