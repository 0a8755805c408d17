package properties

import (
	"cmp"
	"slices"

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
func (f *failure) unproven() bool { return f.script.Hasty && f.broke() }

// cost says roughly how slow the failure is to shrink.
func (f *failure) cost() int {
	if f.Violation.Rule == oracle.Hang { // each try has to wait
		return len(f.script.Source) + 1<<21
	}
	return len(f.script.Source)
}

// A symptom is what shrinking holds on to: the rule that is broken and how the run ends,
// or the deviations that explain it.
type symptom struct {
	rule      oracle.Rule
	end       program.Ending
	departure program.Deviations
}

func (o outcome) symptom() symptom {
	switch {
	case o.Verdict != oracle.Violates:
		return symptom{}
	case o.departure != 0:
		return symptom{departure: o.departure}
	}
	return symptom{rule: o.Violation.Rule, end: o.trace.End}
}

// A cause is a finding, with what tells the other failures that it may explain.
type cause struct {
	result.Finding
	symptom symptom
	// needs holds the steps that the fault needs, of which operation is the most particular.
	needs     oracle.Ops
	operation oracle.Op
	// spare is the shortest failure that was put down to it unshrunk, and samples counts the spares taken.
	samples int
	spare   *failure
}

func (c *cause) explains(f *failure) bool {
	if c.symptom.departure != 0 {
		return c.symptom.departure&^f.departure == 0
	}
	return c.symptom == f.symptom() && f.Ops.Has(c.operation)
}

// isFluke reports whether f, which c was found from, is a crash or a hang that did not
// recur, and so says nothing of the program.
func (c *cause) isFluke(f *failure) bool { return c.Repeats == 0 && f.broke() }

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
	s.changed.Broadcast()
}

func (s *session) explain(f *failure) bool {
	var best *cause
	for _, c := range s.causes {
		if c.explains(f) && (best == nil || c.operation > best.operation) {
			best = c
		}
	}
	if best == nil {
		return false
	}
	if f.counted {
		best.Programs++
		f.counted = false
	}
	if best.spare == nil || f.cost() < best.spare.cost() {
		best.spare = f
	}
	return true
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
		if slices.ContainsFunc(s.causes, func(c *cause) bool { return c.fits(f) }) {
			return f.cost() + 1<<20
		}
		return f.cost()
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
	if cmp.Or(c.Lines()-old.Lines(), len(c.Source)-len(old.Source)) < 0 && (c.Standalone || !old.Standalone) && c.Repeats > 0 {
		s.causes[i], old, c = c, c, old
	}
	old.Programs, old.Known = old.Programs+c.Programs, old.Known || c.Known
	old.samples, old.spare = old.samples+c.samples, cmp.Or(old.spare, c.spare)
}
