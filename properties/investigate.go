package properties

import (
	"context"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/gen/shrink"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// How often a program is run: to measure how reliably it fails, to test a smaller
// one when that is not always, and to see it fail in a fresh engine.
const measuringRuns, racingRuns, freshRuns = 20, 6, 4

// maxShrinkTime bounds the shrinking of one failure.
const maxShrinkTime = 30 * time.Second

// An inquiry shrinks one failure in place.
type inquiry struct {
	*session
	failure
	run executor
	// Of the last tries runs of the program as it stands, repeats failed.
	repeats, tries int
	// instead is the latest run that failed in another way.
	instead *outcome
	err     error
}

// investigate repeats a failure, shrinks it and names its cause. It returns a cause
// even with an error. Batches are quick but are no plain scripts, so if what they
// lead to does not fail alone, it starts again with replays.
func (s *session) investigate(ctx context.Context, f *failure) (*cause, error) {
	c, err := s.investigateBy(ctx, f, s.runner.Run)
	if err != nil || ctx.Err() != nil || c.Standalone || c.Repeats == 0 {
		return c, err
	}
	if whole := (&inquiry{session: s, failure: *f, tries: measuringRuns}); whole.standsAlone(ctx) {
		return s.investigateBy(ctx, f, s.replayEach)
	}
	return c, nil
}

func (s *session) investigateBy(ctx context.Context, f *failure, run executor) (*cause, error) {
	q := &inquiry{session: s, failure: *f, run: run}
	q.subject = &subject{q.program, q.script, q.origin}
	if q.measure(ctx, measuringRuns); q.repeats == 0 && !q.script.RealClock {
		q.script.RealClock = true
		q.measure(ctx, measuringRuns)
	}
	if q.repeats == 0 && q.instead != nil { // a race before the fault can change which rule it breaks
		q.outcome = *q.instead
		q.measure(ctx, measuringRuns)
	}
	if q.repeats == 0 { // some faults show only once in a process
		q.run = s.replayEach
		if q.measure(ctx, measuringRuns); q.repeats == 0 {
			q.tries += measuringRuns
		}
	}
	needs, shift := q.Ops, 0
	if q.repeats > 0 {
		whole := *q
		shrinking, cancel := context.WithTimeout(ctx, maxShrinkTime)
		defer cancel()
		q.reduce(shrinking)
		needs, shift = q.isolate(shrinking)
		if ctx.Err() != nil {
			*f = q.failure // so that what was shrunk is not lost
		} else if q.confirm(ctx); q.repeats == 0 {
			if *q, needs, shift = whole, whole.Ops, 0; q.trace.End != program.Idle {
				q.confirm(ctx)
			}
		}
		q.origin.Race = whole.repeats < whole.tries
	}
	c := s.describe(&q.failure, needs)
	c.Repeats, c.Tries = q.repeats, q.tries
	if c.Standalone = q.repeats > 0 && q.standsAlone(ctx); q.repeats == 0 {
		c.markUnrepeated()
	}
	c.setShift(shift)
	return c, q.err
}

// reduce shrinks the program, and again with more runs if that has made it a race.
func (q *inquiry) reduce(ctx context.Context) {
	wasRace := q.repeats < q.tries
	q.shrink(ctx, nil)
	if q.measure(ctx, measuringRuns); q.repeats < q.tries && (!wasRace || q.repeats < q.tries/3) {
		q.shrink(ctx, nil)
	}
}

// confirm measures the final program without haste.
func (q *inquiry) confirm(ctx context.Context) {
	q.script.Hasty = false
	if q.measure(ctx, measuringRuns); q.repeats == 0 {
		q.measure(ctx, 10*measuringRuns)
	}
}

// failing runs the subjects so many times each, and returns for each the runs that show the symptom.
func (q *inquiry) failing(ctx context.Context, subjects []*subject, times int) [][]outcome {
	shown := make([][]outcome, len(subjects))
	runs, err := runEach(ctx, q.run, subjects, times)
	if err != nil && ctx.Err() == nil {
		q.err = err
	}
	for i, traces := range runs {
		var o outcome
		for n := 0; n < len(traces) && ctx.Err() == nil; n++ {
			if o.Verdict == oracle.Undecided && len(subjects) > 1 { // too slow, for one candidate among many
				break
			}
			if n == 0 || !sameRun(traces[n], o.trace) || q.symptom().rule == oracle.TimerEarly || o.symptom().rule == oracle.TimerEarly {
				o = q.judge(ctx, subjects[i].program, traces[n])
			}
			if o.symptom() == q.symptom() {
				shown[i] = append(shown[i], o)
			} else if o.Verdict == oracle.Violates {
				q.instead = new(o)
			}
		}
	}
	return shown
}

func (q *inquiry) measure(ctx context.Context, times int) {
	if q.Violation.Rule == oracle.Hang { // each run has to wait, so only a last try gets several
		times = max(1, times/measuringRuns)
	}
	shown := q.failing(ctx, []*subject{q.subject}, times)[0]
	if q.repeats, q.tries = len(shown), times; len(shown) > 0 {
		q.outcome = shown[0]
	}
}

func (q *inquiry) standsAlone(ctx context.Context) bool {
	if q.Violation.Rule == oracle.Hang { // which only a replay can show
		return true
	}
	alone := *q
	alone.run = q.replayEach
	for range 1 + min(q.tries-q.repeats, 3) {
		if alone.measure(ctx, 1+min(q.tries-q.repeats, freshRuns-1)); alone.repeats > 0 {
			return true
		}
	}
	return false
}

// variant returns a subject that is run as the failing one is.
func (q *inquiry) variant(p *program.Program, source string) *subject {
	v := subjectOf(p, source, q.origin)
	v.script.RealClock, v.script.Hasty = q.script.RealClock, true
	v.script.Alone, v.script.Exclusive, v.script.Waits = q.script.Alone, q.script.Exclusive, q.script.Waits
	return v
}

func withPrefix(prefix []program.Stmt, p *program.Program) *program.Program {
	whole := *p
	whole.Body = slices.Concat(prefix, p.Body)
	return &whole
}

// shrink reduces the program, all but the given statements that it begins with, and returns the rest.
func (q *inquiry) shrink(ctx context.Context, prefix []program.Stmt) *program.Program {
	sound, err := oracle.PredictContext(ctx, q.program, q.host)
	rest := *q.program
	if rest.Body = rest.Body[len(prefix):]; err != nil {
		return &rest
	}
	times := 1
	if q.repeats < q.tries {
		times = racingRuns * min(3, 1+q.tries/(4*max(1, q.repeats)))
	}
	allowed := q.engine.Features | q.script.Uses
	missed := len(q.missed(q.program))
	kept := map[string]failure{}
	width := min(96, max(8, q.info.BatchSize/2/times))
	if q.trace.End == program.Flooded { // each flood keeps a core busy, and a batch that is cut short is lost
		width = 8
	}
	if q.leaks.leaking() { // the candidates after the first that fails are mostly wasted
		width = 4
	}
	small := shrink.Reduce(ctx, &rest, width, func(candidates []shrink.Candidate) []bool {
		var subjects []*subject
		var places []int
		for i, c := range candidates {
			whole, source := c.Program, c.Source
			if len(prefix) > 0 {
				whole = withPrefix(prefix, whole)
				source = whole.String()
			}
			v := q.variant(whole, source)
			if ctx.Err() == nil && v.script.Uses&^allowed == 0 && len(q.missed(whole)) <= missed && sound.Resembles(whole, q.host) {
				subjects, places = append(subjects, v), append(places, i)
			}
		}
		// A transformer may refuse an odd candidate, which is no reason to end the campaign.
		defer func(before error) { q.err = before }(q.err)
		passed := make([]bool, len(candidates))
		for i, shown := range q.failing(ctx, subjects, times) {
			if passed[places[i]] = len(shown) > 0; len(shown) > 0 {
				kept[candidates[places[i]].Source] = failure{subjects[i], shown[0], q.counted}
			}
		}
		return passed
	})
	if f, ok := kept[small.String()]; ok {
		q.failure = f
	}
	return small
}
