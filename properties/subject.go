package properties

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// A subject is a program on its way through an engine.
type subject struct {
	program *program.Program
	script  runners.Script
	origin  Origin
}

func newSubject(p *program.Program, origin Origin) *subject { return subjectOf(p, p.String(), origin) }

func subjectOf(p *program.Program, source string, origin Origin) *subject {
	return &subject{p, runners.Script{Source: source, Uses: p.Uses(), Setup: p.Setup}, origin}
}

// An outcome is one judged run of a subject.
type outcome struct {
	oracle.Judgement
	trace program.Trace
	// departure holds the deviations that would make a violation legal, if they were allowed.
	departure program.Deviations
}

// judge is undecided once ctx has ended.
func (s *session) judge(ctx context.Context, p *program.Program, trace program.Trace) outcome {
	allowing := func(allowed program.Deviations) oracle.Judgement {
		j, err := oracle.JudgeContext(ctx, p, s.host, trace, allowed)
		if err != nil {
			return oracle.Judgement{Verdict: oracle.Undecided, Doubt: err.Error()}
		}
		return j
	}
	allowed := s.info.Deviations | s.Allow
	o := outcome{Judgement: allowing(allowed), trace: trace}
	lenient := o.Judgement
	if s.Strict {
		allowed = s.Allow
	}
	switch {
	case o.Verdict == oracle.Deviates && o.Deviations&^allowed != 0:
		o.Judgement = allowing(allowed)
	case o.Verdict == oracle.Violates && trace.End == program.Idle:
		lenient = allowing(program.AllDeviations)
	}
	if o.Verdict == oracle.Violates && lenient.Verdict == oracle.Deviates {
		o.departure = lenient.Deviations &^ allowed
	}
	return o
}

// broke reports whether the violation is a crash or a hang, and not one of order.
func (o outcome) broke() bool { return o.trace.End != program.Idle || o.Violation.Rule == oracle.Crash }

// An executor runs scripts, in one of the engine's two ways.
type executor func(context.Context, []runners.Script) ([]program.Trace, error)

// replayEach runs each script by itself, as a user would. The runner bounds how many run at once.
func (s *session) replayEach(ctx context.Context, scripts []runners.Script) ([]program.Trace, error) {
	traces := make([]program.Trace, len(scripts))
	group, ctx := errgroup.WithContext(ctx)
	// Busy-waits on every core would starve the engine's own threads, and hide their races.
	if scripts[0].Uses.Has(program.LongTasks) {
		group.SetLimit(max(1, runtime.GOMAXPROCS(0)/2))
	}
	for i, script := range scripts {
		group.Go(func() (err error) {
			traces[i], err = s.runner.Replay(ctx, script)
			return err
		})
	}
	return traces, group.Wait()
}

// runEach runs each subject so many times, and returns the traces of each.
func runEach(ctx context.Context, run executor, subjects []*subject, times int) ([][]program.Trace, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	scripts := make([]runners.Script, 0, len(subjects)*times)
	for _, subject := range subjects {
		for range times {
			scripts = append(scripts, subject.script)
		}
	}
	traces, err := run(ctx, scripts)
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(traces, times)), nil
}

// worst judges some runs of a subject, and returns the worst outcome.
func (s *session) worst(ctx context.Context, subject *subject, traces []program.Trace) (worst outcome) {
	for _, trace := range traces {
		// A search that ran out of budget is slow, and would only do so again on the same lines.
		if worst.Verdict != oracle.Violates && (worst.Verdict != oracle.Undecided || !sameRun(trace, worst.trace)) {
			worst = worse(worst, s.judge(ctx, subject.program, trace))
		}
	}
	return worst
}

// worse returns the outcome that says more against the engine, or else the first.
func worse(a, b outcome) outcome {
	order := []oracle.Verdict{oracle.Conforms, oracle.Deviates, oracle.Undecided, oracle.Violates}
	if slices.Index(order, b.Verdict) > slices.Index(order, a.Verdict) {
		return b
	}
	return a
}

// tryEach runs each subject so many times, and returns its worst outcome. One whose order
// may be due to the programs beside it is run again without them, and stays so from then on.
func (s *session) tryEach(ctx context.Context, run executor, subjects []*subject, times int) ([]outcome, error) {
	runs, err := runEach(ctx, run, subjects, times)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(subjects))
	var disturbed []*subject
	var places []int
	for i, subject := range subjects {
		outcomes[i] = s.worst(ctx, subject, runs[i])
		if outcomes[i].Disturbed && !subject.script.Exclusive {
			subject.script.Exclusive = true
			disturbed, places = append(disturbed, subject), append(places, i)
		}
	}
	if len(disturbed) == 0 || ctx.Err() != nil {
		return outcomes, ctx.Err()
	}
	again, err := s.tryEach(ctx, run, disturbed, times)
	for i, o := range again {
		outcomes[places[i]] = o
	}
	return outcomes, err
}

// try is tryEach for one subject.
func (s *session) try(ctx context.Context, run executor, one *subject, times int) (outcome, error) {
	outcomes, err := s.tryEach(ctx, run, []*subject{one}, times)
	if err != nil {
		return outcome{}, err
	}
	return outcomes[0], nil
}

func sameRun(a, b program.Trace) bool {
	return a.End == b.End && a.Status == b.Status && slices.Equal(a.Lines, b.Lines)
}
