// Package schedule decides what an engine runs and when, and counts what comes of it.
package schedule

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/reference"
	"github.com/loopcheck/loopcheck/properties/internal/triage"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A Plan is a campaign, whose fields properties.Campaign explains.
type Plan struct {
	trial.Terms
	triage.Brief

	Seed            uint64
	Start, Programs int
	Reference       *int
	Shard           result.Shard
	Repeat          int
	NoCorpus        bool
	// Deadline counts only with a Duration.
	Duration        time.Duration
	Began, Deadline time.Time
	Progress        func(func() result.Engine)
}

// limit returns a context that ends at the deadline, if there is one.
func (p Plan) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if p.Duration == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, p.Deadline)
}

// A session is a plan under way on one engine.
type session struct {
	Plan
	bench     *trial.Bench
	reference *reference.Sequence
	// examiner is used by one goroutine at a time, and never under the lock.
	examiner *triage.Examiner
	began    time.Time

	mu sync.Mutex
	// changed is signalled when there is more or less to examine.
	changed sync.Cond
	engine  result.Engine
	// byUses counts programs by the whole set of features that they use.
	byUses map[program.Features]result.Counts
	// met holds, for each step, the steps that shared a program with it.
	met   map[oracle.Op]oracle.Ops
	board triage.Board
	// explained counts the violations that were put down to each place on the board.
	explained map[int]int
	backlog
}

// begin finds out what the engine has. It returns a session even with an error.
func (p Plan) begin(ctx context.Context, runner runners.Runner) (*session, error) {
	bench, err := trial.Open(ctx, runner, p.Terms)
	s := &session{
		Plan: p, bench: bench, reference: reference.New(bench), began: time.Now(),
		byUses: map[program.Features]result.Counts{}, met: map[oracle.Op]oracle.Ops{}, explained: map[int]int{},
		engine: result.Engine{
			Name: bench.Info.Name, Version: bench.Info.Version, Host: bench.Host, Replaced: bench.Info.Replaced,
			Features: bench.Features, Unsupported: bench.Unsupported, Missing: slices.Clone(bench.Missing), Supplied: bench.Supplied,
			Deviations: map[program.Deviations]int{},
		},
	}
	s.changed.L = &s.mu
	s.examiner = triage.New(bench, s.reference, p.Brief, s.receive)
	return s, err
}

func (s *session) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	s.changed.Broadcast()
}

func (s *session) report() {
	if s.Progress != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Progress(s.snapshot)
	}
}

// pulse reports progress until it is stopped, so that results are saved even while the engine stalls.
func (s *session) pulse() (stop func()) {
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(200 * time.Millisecond); ; {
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

// conclude returns the results of work that was done under timed, and ended with err.
func (s *session) conclude(ctx, timed context.Context, err error) (result.Engine, error) {
	s.mu.Lock()
	engine := s.snapshot()
	s.mu.Unlock()
	why, inconclusive := errors.AsType[trial.InconclusiveError](err)
	switch {
	case inconclusive:
		engine.Error = string(why)
	case err != nil && ctx.Err() != nil:
		return engine, ctx.Err()
	case err != nil && timed.Err() == nil:
		return engine, err
	}
	if why := engine.Inconclusive(); why != "" {
		return engine, trial.InconclusiveError(why)
	}
	return engine, nil
}
