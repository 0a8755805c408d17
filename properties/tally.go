package properties

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// test runs a batch, and gives the worst outcome of each subject to count.
func (s *session) test(ctx context.Context, batch []*subject, count func(*subject, outcome)) error {
	defer s.report()
	outcomes, err := s.tryEach(ctx, s.runner.Run, batch, max(1, s.Repeat))
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, o := range outcomes {
		count(batch[i], o)
	}
	return nil
}

// tally counts a generated program.
func (s *session) tally(subject *subject, o outcome) {
	if s.count(subject, o); o.Verdict == oracle.Violates {
		s.sort(&failure{subject, o, true})
	}
}

func (s *session) count(subject *subject, o outcome) {
	one := result.Counts{Programs: 1}
	switch o.Verdict {
	case oracle.Conforms:
		one.Conforming = 1
	case oracle.Deviates:
		one.Deviating = 1
		for d := range o.Deviations.Each() {
			s.engine.Deviations[d]++
		}
	case oracle.Violates:
		one.Violating = 1
	case oracle.Undecided:
		one.Undecided = 1
	}
	s.engine.Counts, s.byUses[subject.script.Uses] = s.engine.Plus(one), s.byUses[subject.script.Uses].Plus(one)
	s.engine.Untimed = s.engine.Untimed || len(o.trace.Stamps) < len(o.trace.Lines) && o.trace.End == program.Idle
	for op := range o.Ops.Each() {
		s.met[op] = s.met[op].Union(o.Ops)
	}
}

// retract counts a violating program as undecided instead. The lock must be held.
func (s *session) retract(f *failure) {
	change := result.Counts{Violating: -1, Undecided: 1}
	s.engine.Counts, s.byUses[f.script.Uses] = s.engine.Plus(change), s.byUses[f.script.Uses].Plus(change)
}

func (s *session) report() {
	if s.Progress != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Progress(s.snapshot)
	}
}

// snapshot returns the results so far. The lock must be held.
func (s *session) snapshot() result.Engine {
	e := s.engine
	e.Seconds, e.Restarts = time.Since(s.began).Seconds(), s.runner.Restarts()
	e.Missing, e.Untested = slices.Clone(e.Missing), maps.Clone(e.Untested)
	e.Deviations, e.ByFeature = maps.Clone(e.Deviations), map[program.Features]result.Counts{}
	for uses, counts := range s.byUses {
		for feature := range (uses & e.Features).Each() {
			e.ByFeature[feature] = e.ByFeature[feature].Plus(counts)
		}
	}
	var findings []result.Finding
	for _, cause := range s.causes {
		findings = append(findings, cause.Finding)
	}
	e.Findings, e.Coverage = result.Join(findings), s.coverage()
	e.Passed = slices.DeleteFunc(slices.Clone(e.Passed), func(id string) bool {
		return slices.ContainsFunc(e.Findings, func(f result.Finding) bool { return f.Includes(id) })
	})
	return e
}

func (s *session) coverage() (c result.Coverage) {
	var steps []oracle.Op
	for op := range oracle.EveryOp() {
		if op.Reachable(s.host, s.engine.Features) {
			steps, c.Steps = append(steps, op), append(c.Steps, op.String())
		}
	}
	c.Met = make([]result.Row, len(steps))
	for i, op := range steps {
		row, met := &c.Met[i].Int, s.met[op]
		for j, other := range steps {
			if met.Has(other) {
				row.SetBit(row, j, 1)
			}
		}
	}
	return c
}

// finish counts the failures that there was no time to examine. If the run has
// nothing else to fail for, it reports the smallest as it is.
func (s *session) finish() result.Engine {
	s.mu.Lock()
	defer s.mu.Unlock()
	for f := s.nextWaiting(); f != nil; f = s.nextWaiting() {
		if f.unproven() || slices.ContainsFunc(s.snapshot().Findings, func(f result.Finding) bool { return !f.Known }) {
			s.engine.Unexamined += 1 + len(s.waiting)
			break
		}
		s.add(s.describe(f, f.Ops), f)
	}
	return s.snapshot()
}
