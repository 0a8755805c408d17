package oracle

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/program"
)

// A Verdict says how a trace stands to the standards.
type Verdict string

// The verdicts.
const (
	// Conforms says that the standards allow the trace.
	Conforms Verdict = "conforms"
	// Deviates says that it is legal only under a named departure from them.
	Deviates Verdict = "deviates"
	// Violates says that it is illegal.
	Violates Verdict = "violates"
	// Undecided says that the oracle could not tell. It is no pass.
	Undecided Verdict = "undecided"
)

// A Judgement is a verdict with its grounds.
type Judgement struct {
	Verdict Verdict
	// Deviations is the smallest set under which the trace is legal, or for a
	// violation the set under which most of it is.
	Deviations program.Deviations
	// Ops holds the steps of the run that matched, or of the expected one.
	Ops Ops
	// Violation is set if the verdict is Violates.
	Violation *Violation
	// Doubt says why the verdict is Undecided.
	Doubt string
	// Disturbed says that the verdict is Undecided because other programs in the same
	// event loop may have caused the order. A run alone settles it.
	Disturbed bool
}

// Judge tells whether p may leave the given trace, by the standards or else by some
// of the allowed deviations. Timers are checked for being early only if the trace
// has stamps.
func Judge(p *program.Program, host program.Host, trace program.Trace, allowed program.Deviations) (Judgement, error) {
	return JudgeContext(context.Background(), p, host, trace, allowed)
}

// JudgeContext is like Judge, but once ctx ends it stops and returns ctx's error.
func JudgeContext(ctx context.Context, p *program.Program, host program.Host, trace program.Trace, allowed program.Deviations) (Judgement, error) {
	s := newSearch(ctx, p, host)
	defer s.close()
	j, err := s.judgeTrace(trace, allowed)
	switch {
	case ctx.Err() != nil:
		return undecided("judging was cancelled"), ctx.Err()
	case s.cutShort(err):
		return undecided("the program is too long to try in all its orders"), nil
	}
	return j, err
}

func undecided(doubt string) Judgement { return Judgement{Verdict: Undecided, Doubt: doubt} }

const (
	tooManyOrders  = "the program has too many orders to try them all"
	clockDependent = "the program prints the time, or branches on the clock"
)

func (s *search) judgeTrace(trace program.Trace, allowed program.Deviations) (Judgement, error) {
	if trace.End != program.Idle {
		return s.failure(trace)
	}
	g := goal{lines: trace.Lines, status: trace.Status}
	if len(trace.Stamps) == len(trace.Lines) {
		g.stamps = trace.Stamps
	}
	j, err := s.judge(g, allowed)
	shared := trace.Crowded && s.host == program.Node
	if err == nil && shared && (j.Verdict == Undecided || j.Verdict == Violates && s.sharingExplains(g, allowed)) {
		return Judgement{Verdict: Undecided, Disturbed: true, Doubt: "other programs shared the event loop, and may have caused this order"}, nil
	}
	if err != nil || j.Verdict != Violates {
		return j, err
	}
	if at := min(s.furthest.matched, s.tooEarly-1); s.tooEarly > 0 {
		g.stamps, s.furthest = nil, attempt{matched: -1}
		if j, err = s.judge(g, allowed); err != nil || j.Verdict == Undecided {
			return j, err
		}
		if j.Verdict != Violates {
			s.settings.Deviations = j.Deviations | allowed&program.NoClamp // a clamp that is not due makes nothing early
			return Judgement{Verdict: Violates, Deviations: j.Deviations, Ops: j.Ops, Violation: s.earlyTimer(trace, at)}, nil
		}
	}
	return s.diagnose(trace)
}

// sharingExplains reports whether other programs' timers could have led to the goal, or to
// its first wrong line. A fault further on would then be blamed for that line.
func (s *search) sharingExplains(g goal, allowed program.Deviations) bool {
	furthest, tooEarly := s.furthest, s.tooEarly
	s.settings.Crowded = true
	j, _ := s.judge(g, allowed)
	further := s.furthest.matched > furthest.matched
	s.settings.Crowded, s.furthest, s.tooEarly = false, furthest, tooEarly
	return j.Verdict != Violates || further
}

// judge tries the standards, then ever larger sets of the deviations that matter to the program.
func (s *search) judge(g goal, allowed program.Deviations) (j Judgement, err error) {
	j.Verdict = Violates
	for queue := []program.Deviations{0}; len(queue) > 0; queue = queue[1:] {
		s.settings.Deviations, s.consulted = queue[0], 0
		found := false
		exhausted := s.explore(g, func(outcome loop.Outcome) bool {
			if found = outcome.Err == nil; found {
				j.Ops = outcome.Ops
			} else {
				err = outcome.Err
			}
			return !found && !IsUnfinished(err)
		})
		switch {
		case found && queue[0] == 0:
			return Judgement{Verdict: Conforms, Ops: j.Ops}, nil
		case found:
			return Judgement{Verdict: Deviates, Deviations: queue[0], Ops: j.Ops}, nil
		case !exhausted:
			return undecided(tooManyOrders), err
		}
		for d := range (s.consulted & allowed).Each() {
			if !slices.Contains(queue, queue[0]|d) {
				queue = append(queue, queue[0]|d)
			}
		}
		if len(queue) > 1 && !s.mayGoOn() {
			return undecided(tooManyOrders), err
		}
	}
	if s.clockDependent {
		return undecided(clockDependent), err
	}
	return j, err
}

// failure judges a run that the engine did not finish.
func (s *search) failure(trace program.Trace) (Judgement, error) {
	outcome := s.follow(nil)
	v := &Violation{Rule: Crash, Expected: texts(outcome.Lines), Summary: "the engine crashed"}
	switch trace.End {
	case program.Hung:
		v.Rule, v.Summary = Hang, "the engine never became idle"
	case program.Flooded:
		v.Rule, v.Summary = Hang, "the engine printed without end"
	default:
	}
	v.Legal = commonPrefix(v.Expected, trace.Lines)
	if v.Rule == Hang && outcome.Err == nil {
		if !s.neighboursEnd(32) {
			return undecided("the program is not seen to end in every legal order"), nil
		}
		if s.clockDependent {
			return undecided(clockDependent), nil
		}
	}
	return Judgement{Verdict: Violates, Ops: outcome.Ops, Violation: v}, outcome.Err
}

func commonPrefix(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
