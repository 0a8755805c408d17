package schedule

import (
	"maps"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/reports/result"
)

// The session's lock must be held for all of these.

func (s *session) count(subject *trial.Subject, o trial.Outcome) {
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
	s.add(subject, one)
	s.engine.Untimed = s.engine.Untimed || len(o.Trace.Stamps) < len(o.Trace.Lines) && o.Trace.End == program.Idle
	for op := range o.Ops.Each() {
		s.met[op] = s.met[op].Union(o.Ops)
	}
}

// retract counts a violating program as undecided instead.
func (s *session) retract(subject *trial.Subject) {
	s.add(subject, result.Counts{Violating: -1, Undecided: 1})
}

func (s *session) add(subject *trial.Subject, counts result.Counts) {
	s.engine.Counts = s.engine.Plus(counts)
	s.byUses[subject.Script.Uses] = s.byUses[subject.Script.Uses].Plus(counts)
}

// snapshot returns the results so far.
func (s *session) snapshot() result.Engine {
	e := s.engine
	e.Seconds, e.Restarts = time.Since(s.began).Seconds(), s.bench.Runner.Restarts()
	e.Missing, e.Untested = slices.Clone(e.Missing), maps.Clone(e.Untested)
	e.Deviations, e.ByFeature = maps.Clone(e.Deviations), map[program.Features]result.Counts{}
	for uses, counts := range s.byUses {
		for feature := range (uses & e.Features).Each() {
			e.ByFeature[feature] = e.ByFeature[feature].Plus(counts)
		}
	}
	e.Findings, e.Coverage = s.findings(), s.coverage()
	e.Hidden, e.Unreplayed = s.board.Hidden, s.board.Unreplayed
	e.Passed = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.board.Passed))), e.Shows)
	return e
}

// findings leaves out what is accepted and has not shown, and what was met only on the way to naming a single program's.
func (s *session) findings() []result.Finding {
	findings := []result.Finding{}
	for place, c := range s.board.Cases {
		c.Finding.Programs = s.explained[place]
		incidental := c.Dormant || s.focused && !c.Finding.Known
		if c.Finding.Programs > 0 || !incidental {
			findings = append(findings, c.Finding)
		}
	}
	return findings
}

func (s *session) coverage() (c result.Coverage) {
	var steps []oracle.Op
	for op := range oracle.EveryOp() {
		if op.Reachable(s.bench.Host, s.engine.Features) {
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
