package trial

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// A Way is one of an engine's two ways to run scripts.
type Way uint8

const (
	// Batched is the quickest that neither hides a fault nor causes one.
	Batched Way = iota
	// Fresh runs each script by itself, as a user would.
	Fresh
)

// Runs runs each subject so many times, and returns the outcomes of each.
func (b *Bench) Runs(ctx context.Context, way Way, subjects []*Subject, times int) ([][]Outcome, error) {
	var all []*Subject
	for _, subject := range subjects {
		all = append(all, slices.Repeat([]*Subject{subject}, times)...)
	}
	outcomes, err := b.judged(ctx, way, all)
	if err != nil {
		return nil, err
	}
	if err := b.settle(ctx, way, all, outcomes); err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(outcomes, times)), nil
}

// Test is like Runs, but returns only the worst outcome of each subject.
func (b *Bench) Test(ctx context.Context, way Way, subjects []*Subject, times int) ([]Outcome, error) {
	runs, err := b.Runs(ctx, way, subjects, times)
	worst := make([]Outcome, len(runs))
	for i, outcomes := range runs {
		for _, o := range outcomes {
			worst[i] = Worse(worst[i], o)
		}
	}
	return worst, err
}

// Try is Test for one subject.
func (b *Bench) Try(ctx context.Context, way Way, subject *Subject, times int) (Outcome, error) {
	worst, err := b.Test(ctx, way, []*Subject{subject}, times)
	if err != nil {
		return Outcome{}, err
	}
	return worst[0], nil
}

// settle runs by themselves those whose order other programs may have disturbed: the ones in the same
// event loop, or earlier ones whose timers wake a kept process for nothing, and so move a drain that was put off.
func (b *Bench) settle(ctx context.Context, way Way, subjects []*Subject, outcomes []Outcome) error {
	var alone []*Subject
	var places []int
	for i, o := range outcomes {
		stale := way == Batched && !subjects[i].Script.Alone && o.Violates() && oracle.PutsOffDrain(o.Ops)
		if o.Disturbed || stale {
			again := *subjects[i]
			again.Script.Exclusive = true
			again.Script.Alone = again.Script.Alone || stale
			alone, places = append(alone, &again), append(places, i)
		}
	}
	settled, err := b.judged(ctx, Batched, alone)
	for i, o := range settled {
		outcomes[places[i]] = o
	}
	return err
}

func (b *Bench) judged(ctx context.Context, way Way, subjects []*Subject) ([]Outcome, error) {
	traces, err := b.run(ctx, way, subjects)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(traces))
	for i, trace := range traces {
		if i > 0 && subjects[i].Program == subjects[i-1].Program && outcomes[i-1].holdsFor(trace) {
			outcomes[i] = outcomes[i-1]
			continue
		}
		outcomes[i] = b.judge(ctx, subjects[i].Program, trace)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return outcomes, nil
}

func (b *Bench) run(ctx context.Context, way Way, subjects []*Subject) ([]program.Trace, error) {
	scripts := make([]runners.Script, len(subjects))
	for i, subject := range subjects {
		scripts[i] = subject.Script
	}
	switch {
	case len(scripts) == 0:
		return nil, ctx.Err()
	case way == Batched:
		return b.Runner.Run(ctx, scripts)
	}
	traces := make([]program.Trace, len(scripts))
	group, ctx := errgroup.WithContext(ctx)
	// Busy-waits on every core would starve the engine's own threads, and hide their races.
	if scripts[0].Uses.Has(program.LongTasks) {
		group.SetLimit(max(1, runtime.GOMAXPROCS(0)/2))
	}
	for i, script := range scripts {
		group.Go(func() (err error) {
			traces[i], err = b.Runner.Replay(ctx, script)
			return err
		})
	}
	return traces, group.Wait()
}
