package oracle

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Fact is a step with one thing that is true of it: where it was taken, what it
// acted on, or how often. The triggers of faults are made of facts.
type Fact = step.Fact

// Facts is a set of Fact.
type Facts = step.Facts

// FactsOf returns the facts of p's idealised run.
func FactsOf(ctx context.Context, p *program.Program, host program.Host) *Facts {
	s := newSearch(ctx, p, host)
	defer s.close()
	return s.facts(nil, program.MaxLines)
}

// FactsBefore returns the facts that can have a part in a violation: those of the run that
// prints the expected lines under the given deviations, until the observed ones have left it.
func FactsBefore(ctx context.Context, p *program.Program, host program.Host, taken program.Deviations, expected, observed []string) *Facts {
	s := newSearch(ctx, p, host)
	defer s.close()
	s.settings.Deviations = taken
	var path []choice
	s.explore(goal{lines: expected}, func(loop.Outcome) bool {
		path = slices.Clone(s.path)
		return false
	})
	return s.facts(path, reach(expected, observed))
}

// reach counts the expected lines up to the first that is wrongly printed. A line that
// comes early is due only later, and the fault may lie in the steps that it skipped.
func reach(expected, observed []string) int {
	legal := commonPrefix(expected, observed)
	if legal == len(observed) {
		return legal + 1
	}
	due := slices.Index(expected[legal:], observed[legal])
	if due < 0 {
		return len(expected) + 1
	}
	return legal + due + 1
}

// facts follows a path until it has printed so many lines.
func (s *search) facts(path []choice, lines int) *Facts {
	r := &factRecorder{loop: s.loop, lines: lines}
	s.settings.Observer, s.settings.Marker = r.note, r.mark
	s.follow(path)
	if s.program.Strict || s.program.Setup.Module {
		r.facts[step.StrictCode] |= step.Taken
	}
	return &r.facts
}

type factRecorder struct {
	loop   *loop.Loop
	lines  int
	facts  Facts
	counts [len(Facts{})]int32
}

func (r *factRecorder) note(op Op) {
	r.take(op)
	switch op {
	case step.SetTimeout, step.SetInterval:
		r.take(step.StartTimer)
		r.countTimers()
	case step.Timeout, step.Interval:
		r.take(step.Timer)
	case step.Print:
		if len(r.loop.Lines) >= r.lines {
			loop.Stop()
		}
	}
}

func (r *factRecorder) mark(op Op, traits step.Traits) {
	if op.Quiet() && !op.Measures() {
		r.take(op)
	}
	r.facts[op] |= step.Taken | traits
}

func (r *factRecorder) take(op Op) {
	r.counts[op]++
	r.facts[op] |= step.Taken | r.loop.Place() | step.Amount(int(r.counts[op]))
}

// countTimers looks only at the first of very many timers, since each look takes as long as the list is.
func (r *factRecorder) countTimers() {
	if r.counts[step.StartTimer] > 512 {
		return
	}
	tasks, _ := r.loop.Host.Pending()
	timers := 0
	for _, task := range tasks {
		if task.Op == step.Timeout || task.Op == step.Interval {
			timers++
		}
	}
	r.facts[step.WaitingTimers] |= step.Taken | step.Amount(timers)
}
