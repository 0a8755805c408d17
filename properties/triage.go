package properties

import (
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/oracle"
)

// overtime is the longest that a timed campaign goes on examining failures after its time is up.
const overtime = 10 * time.Second

// triage examines failures side by side, since shrinking mostly waits for the engine.
func (s *session) triage(ctx, generating context.Context) error {
	group, examining := errgroup.WithContext(ctx)
	if s.Duration > 0 {
		var cancel func()
		examining, cancel = context.WithTimeout(examining, time.Until(s.generationEnd())+overtime)
		defer cancel()
	}
	announce := func() { s.change(func() {}) }
	defer context.AfterFunc(generating, announce)()
	defer context.AfterFunc(examining, announce)()
	defer s.change(func() { s.triaged = true })
	for i := range min(s.info.Width, runtime.GOMAXPROCS(0)+1) {
		group.Go(func() error {
			for {
				task := s.nextTask(examining, generating, i == 0)
				if task == nil {
					return ctx.Err()
				}
				if err := task(); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}

func (s *session) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	s.changed.Broadcast()
}

// giveWay waits while a failure is unexplained, so that a new fault has the engine to itself.
func (s *session) giveWay() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.examining+len(s.waiting) > 0 && !s.triaged {
		s.changed.Wait()
	}
}

// nextTask waits for the most useful thing to do, and returns nil when there will be none.
// Unexplained failures come first, then findings that are still long. A rare fault can hide
// behind a noisy one, so the curious examiner spends some time on explained failures too.
func (s *session) nextTask(examining, generating context.Context, curious bool) func() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; examining.Err() == nil; s.changed.Wait() {
		hadWork, done := len(s.waiting) > 0, generating.Err() != nil
		if f := s.nextWaiting(); f != nil {
			s.examining++
			return func() error {
				defer s.change(func() { s.examining-- })
				return s.examine(examining, f)
			}
		} else if hadWork {
			s.changed.Broadcast()
		}
		frugal := s.leaks.leaking()
		if f := s.nextSpare(); f != nil && !frugal {
			return func() error { return s.lookAgain(examining, f) }
		}
		if done && s.examining == 0 {
			return nil
		}
		if f := s.explained; curious && !frugal && !done && f != nil && f.Violation.Rule != oracle.Hang && s.secondLooks < time.Since(s.began)/3 {
			s.explained = nil
			return func() error {
				defer func(start time.Time) { s.change(func() { s.secondLooks += time.Since(start) }) }(time.Now())
				return s.lookAgain(generating, f)
			}
		}
	}
	return nil
}

// A finding of more than shortLines may be a dead end of shrinking, so other programs
// are tried, and more of them for a race.
const shortLines, mostSamples, mostRaceSamples = 4, 1, 4

// nextSpare takes a failure that may shrink further than its cause has. The lock must be held.
func (s *session) nextSpare() *failure {
	for _, c := range s.causes {
		wanted := c.samples < mostSamples || c.Race() && c.samples < mostRaceSamples
		if f := c.spare; f != nil && wanted && c.Lines() > shortLines && !c.Known && c.symptom.rule != oracle.Hang && !s.outshone(c) {
			c.spare = nil
			c.samples++
			return f
		}
	}
	return nil
}

// outshone reports whether a short finding accounts for c, and so is shown in its place.
func (s *session) outshone(c *cause) bool {
	return slices.ContainsFunc(s.causes, func(other *cause) bool { return other.Lines() <= shortLines && other.AccountsFor(c.Finding) })
}

// examine finds the cause of a failure and records it, as far as ctx leaves time to.
func (s *session) examine(ctx context.Context, f *failure) error {
	c, err := s.investigate(ctx, f)
	s.mu.Lock()
	switch {
	case ctx.Err() != nil:
		s.waiting, err = append(s.waiting, f), nil
	case !c.isFluke(f):
		s.add(c, f)
	case f.counted:
		s.retract(f)
	}
	s.mu.Unlock()
	s.report()
	return err
}

// lookAgain keeps what it finds only if that repeats.
func (s *session) lookAgain(ctx context.Context, f *failure) error {
	c, err := s.investigate(ctx, new(*f)) // a copy, since another examiner may hold f
	if ctx.Err() != nil {
		return nil
	}
	if err == nil && c.Repeats > 0 {
		s.change(func() { s.add(c, f) })
	}
	return err
}
