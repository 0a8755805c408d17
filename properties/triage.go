package properties

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A failure is a violation that has been seen.
type failure struct {
	*subject
	outcome
	// counted says that it is among the campaign's programs, and not yet put down to a cause.
	counted bool
}

// unproven reports whether the failure may be no more than the runner's haste.
func (f *failure) unproven() bool { return f.script.Hasty && f.trace.End != program.Idle }

// A symptom is what shrinking holds on to: the rule that is broken, or in a strict
// campaign the deviations that are taken.
type symptom struct {
	rule      oracle.Rule
	departure program.Deviations
}

func (o outcome) symptom() symptom {
	switch {
	case o.Verdict != oracle.Violates:
		return symptom{}
	case o.departure != 0:
		return symptom{departure: o.departure}
	}
	return symptom{rule: o.Violation.Rule}
}

// A cause is a finding, with what tells the other failures that it may explain.
type cause struct {
	result.Finding
	symptom symptom
	// needs holds the steps that the fault needs, of which operation is the most particular.
	needs     oracle.Ops
	operation oracle.Op
}

func (c *cause) explains(f *failure) bool {
	if c.symptom.departure != 0 {
		return c.symptom.departure&^f.departure == 0
	}
	return c.symptom == f.symptom() && f.Ops.Has(c.operation)
}

// fits reports whether a failure takes every step that the fault needs.
func (c *cause) fits(f *failure) bool { return c.needs.Without(f.Ops) == oracle.Ops{} }

// maxWaiting bounds the failures that are kept for examining.
const maxWaiting = 500

// sort puts a failure down to a cause that is known, or else has it examined. The lock must be held.
func (s *session) sort(f *failure) {
	if s.explain(f) {
		if s.explained == nil || !slices.ContainsFunc(s.causes, func(c *cause) bool { return c.explains(f) && c.fits(f) }) {
			s.explained = f
		}
	} else if s.waiting = append(s.waiting, f); len(s.waiting) > maxWaiting {
		s.dropCommonest()
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *session) explain(f *failure) bool {
	var best *cause
	for _, c := range s.causes {
		if c.explains(f) && (best == nil || c.operation > best.operation) {
			best = c
		}
	}
	if best != nil && f.counted {
		best.Programs++
		f.counted = false
	}
	return best != nil
}

// dropCommonest forgets the oldest failure with the commonest symptom, so that a noisy fault pushes out no rare one.
func (s *session) dropCommonest() {
	counts, commonest := map[symptom]int{}, symptom{}
	for _, f := range s.waiting {
		if counts[f.symptom()]++; counts[f.symptom()] > counts[commonest] {
			commonest = f.symptom()
		}
	}
	i := slices.IndexFunc(s.waiting, func(f *failure) bool { return f.symptom() == commonest })
	s.waiting = slices.Delete(s.waiting, i, i+1)
}

// nextWaiting takes one of the failures that no cause explains: if possible one that
// no known fault can have a part in, and then the quickest to shrink. The lock must be held.
func (s *session) nextWaiting() *failure {
	if s.waiting = slices.DeleteFunc(s.waiting, s.explain); len(s.waiting) == 0 {
		return nil
	}
	cost := func(f *failure) int {
		cost := len(f.script.Source)
		if slices.ContainsFunc(s.causes, func(c *cause) bool { return c.fits(f) }) {
			cost += 1 << 20
		}
		if f.Violation.Rule == oracle.Hang { // each try has to wait
			cost += 1 << 21
		}
		return cost
	}
	next := slices.MinFunc(s.waiting, func(a, b *failure) int { return cost(a) - cost(b) })
	s.waiting = slices.DeleteFunc(s.waiting, func(f *failure) bool { return f == next })
	return next
}

// add records the cause of a failure. The lock must be held.
func (s *session) add(c *cause, f *failure) {
	if c.Known = c.Known || s.Known.accepts(s.info.Name, c.ID()); f.counted {
		c.Programs++
	}
	if c.symptom.rule == oracle.Hang && c.Repeats > 0 {
		s.hangs.Store(true)
	}
	i := slices.IndexFunc(s.causes, func(old *cause) bool { return old.ID() == c.ID() && old.needs == c.needs })
	if i < 0 {
		s.causes = append(s.causes, c)
		return
	}
	old := s.causes[i]
	if len(c.Source) < len(old.Source) && (c.Standalone || !old.Standalone) && c.Repeats > 0 {
		s.causes[i], old, c = c, c, old
	}
	old.Programs, old.Known = old.Programs+c.Programs, old.Known || c.Known
}

// overtime is how long a timed campaign goes on examining failures after its time is up.
const overtime = 10 * time.Second

// triage examines each failure that no cause explains. While programs are still being
// generated it also spends up to a third of the time on a second look at explained
// ones, since a rare fault can hide behind a noisy one.
func (s *session) triage(ctx, generating context.Context, turns *semaphore.Weighted) error {
	examining := ctx
	if s.Duration > 0 {
		var cancel func()
		examining, cancel = context.WithTimeout(ctx, max(0, s.timeLeft())+overtime)
		defer cancel()
	}
	var secondLooks time.Duration
	for examining.Err() == nil {
		done := generating.Err() != nil
		s.mu.Lock()
		f, again := s.nextWaiting(), s.explained
		s.explained = nil
		s.mu.Unlock()
		var err error
		switch {
		case f != nil:
			waited := turns.Acquire(examining, int64(s.info.Width))
			if err = s.examine(examining, f); waited == nil {
				turns.Release(int64(s.info.Width))
			}
		case done:
			return ctx.Err()
		case again != nil && again.Violation.Rule != oracle.Hang && secondLooks < time.Since(s.began)/3:
			start := time.Now()
			err = s.lookAgain(generating, again)
			secondLooks += time.Since(start)
		default:
			select {
			case <-s.wake:
			case <-generating.Done():
			}
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// examine finds the cause of a failure and records it, as far as ctx leaves time to.
func (s *session) examine(ctx context.Context, f *failure) error {
	c, err := s.investigate(ctx, f)
	s.mu.Lock()
	switch {
	case ctx.Err() != nil:
		s.waiting, err = append(s.waiting, f), nil
	case c.Repeats > 0 || !f.unproven():
		s.add(c, f)
	}
	s.mu.Unlock()
	s.report()
	return err
}

// lookAgain keeps what it finds only if that repeats.
func (s *session) lookAgain(ctx context.Context, f *failure) error {
	c, err := s.investigate(ctx, f)
	if ctx.Err() != nil {
		return nil
	}
	if err == nil && c.Repeats > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.add(c, f)
	}
	return err
}
