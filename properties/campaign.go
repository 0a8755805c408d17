package properties

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A Campaign tests an engine with generated programs.
type Campaign struct {
	Seed uint64
	// Host is the model to judge by. It defaults to the engine's own.
	Host program.Host
	// Features defaults to all of the host's. Those that the engine lacks are left out.
	Features program.Features
	// The campaign covers programs Start to Start+Programs-1, or this shard's part of
	// them, and stops early after Duration. Zero means no limit, for either.
	Start, Programs int
	Duration        time.Duration
	Shard           result.Shard
	// Duration counts from Began, which defaults to the call of Run. What is still under way
	// Overtime after its end is given up. That defaults to 4 seconds.
	Began    time.Time
	Overtime time.Duration
	// Repeat runs each program so many times, to catch a race.
	Repeat int
	// Allow holds deviations that the engine may make, besides those that it is known for.
	// With Strict it may make no others.
	Allow  program.Deviations
	Strict bool
	// NoCorpus leaves out the puzzles, which otherwise come first.
	NoCorpus bool
	// Known findings are reported as such. They and the Earlier ones are replayed first.
	Known   *Known
	Earlier []result.Finding
	// Command returns the command that repeats a finding, if set.
	Command func(Origin) string
	// Progress is given the results so far, often and one call at a time, if set.
	Progress func(func() result.Engine)

	// leaks is set for an engine in this process.
	leaks *leakWatch
}

// An Origin says where a failing program came from.
type Origin struct {
	// Index is its number in the campaign, or -1 if it was not generated.
	Index int
	// File is the name of a user's file.
	File string
	// Race says that it fails only in some runs.
	Race bool
}

// One program in realClockEvery gets real time from an engine with a virtual clock,
// which hides races.
const realClockEvery = 16

// Run runs the campaign. If ctx ends first it returns the results so far, and ctx's error.
// If too little was tested for a pass, it returns them with an InconclusiveError.
func (c Campaign) Run(ctx context.Context, runner runners.Runner) (result.Engine, error) {
	c.Began = cmp.Or(c.Began, time.Now())
	timed, cancel := c.until(ctx, c.Deadline())
	defer cancel()
	s, err := c.begin(timed, runner)
	defer s.pulse()()
	if err == nil {
		err = s.replayInTime(timed)
	}
	if err == nil {
		err = s.generate(timed)
	}
	s.engine.Excused = c.Programs > 0 && c.Shard.Index > c.Programs
	return s.conclude(ctx, timed, err)
}

// pulse reports progress until it is stopped, so that results are saved even while the engine stalls.
func (s *session) pulse() (stop func()) {
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(500 * time.Millisecond); ; {
			select {
			case <-tick:
				s.report()
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}

// generate keeps the engine busy with batches, while failures are examined beside them.
func (s *session) generate(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	generating, stop := context.WithCancel(ctx)
	defer stop()
	group.Go(func() error { return s.triage(ctx, generating) })
	var claimed atomic.Int64
	var workers errgroup.Group
	end := s.generationEnd()
	for range s.info.Width {
		workers.Go(func() error { return s.work(generating, &claimed, s.newPace(end)) })
	}
	group.Go(func() error {
		defer stop()
		return workers.Wait()
	})
	return group.Wait()
}

// work tests one batch after another. The first does not wait for failures to be examined,
// which may take all the time there is.
func (s *session) work(ctx context.Context, claimed *atomic.Int64, pace *pace) error {
	for ctx.Err() == nil {
		size := pace.next()
		if size == 0 {
			return nil
		}
		batch, more := s.nextBatch(claimed, size)
		start := time.Now()
		if err := s.test(ctx, batch, s.tally); err != nil {
			s.noteUnfinished(ctx, len(batch))
			return err
		}
		if !more {
			return nil
		}
		pace.record(len(batch), time.Since(start))
		s.giveWay()
	}
	return ctx.Err()
}

// nextBatch claims this shard's next programs, and writes those that the engine can run.
func (s *session) nextBatch(claimed *atomic.Int64, size int) (batch []*subject, more bool) {
	stride := max(1, s.Shard.Count)
	if s.Programs > 0 { // spread a short campaign over all the cores
		size = min(size, 1+s.Programs/stride/s.info.Width)
	}
	first := int(claimed.Add(int64(size))) - size
	for n := first; n < first+size; n++ {
		offset := n*stride + max(0, s.Shard.Index-1)
		if s.Programs > 0 && offset >= s.Programs {
			return batch, false
		}
		index := s.Start + offset
		next := newSubject(gen.Nth(s.Seed, index, s.host, s.engine.Features), Origin{Index: index})
		if s.skips(next) {
			continue
		}
		next.script.RealClock = (index+index/realClockEvery)%realClockEvery == 0
		next.script.Hasty = s.hangs.Load()
		batch = append(batch, next)
	}
	return batch, true
}
