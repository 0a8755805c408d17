package properties

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A session is a campaign under way on one engine.
type session struct {
	Campaign
	runner runners.Runner
	info   runners.Info
	host   program.Host
	began  time.Time
	// hangs says that the engine is proven to, so that further hangs are not waited out.
	hangs atomic.Bool

	mu sync.Mutex
	// changed is signalled when there is more or less to examine.
	changed sync.Cond
	engine  result.Engine
	// byUses counts programs by the whole set of features that they use.
	byUses map[program.Features]result.Counts
	// met holds, for each step, the steps that shared a program with it.
	met     map[oracle.Op]oracle.Ops
	causes  []*cause
	waiting []*failure
	// explained is a failure that was put down to a cause without being shrunk.
	explained *failure
	// examining counts the unexplained failures being examined, until triaged is set.
	examining   int
	triaged     bool
	secondLooks time.Duration
}

func (c Campaign) begin(ctx context.Context, runner runners.Runner) (*session, error) {
	s := &session{Campaign: c, runner: runner, info: runner.Info(), began: time.Now(),
		byUses: map[program.Features]result.Counts{}, met: map[oracle.Op]oracle.Ops{}}
	s.host, s.changed.L = cmp.Or(c.Host, s.info.Host), &s.mu
	wanted := gen.Needed(cmp.Or(c.Features, s.host.Features())) & s.host.Features()
	present, err := runners.Probe(ctx, runner, wanted)
	if err != nil {
		return nil, err
	}
	for feature := range present.Each() {
		if gen.Needed(feature)&^present != 0 {
			present &^= feature
		}
	}
	if asked := cmp.Or(c.Features, wanted); !present.Has(asked&^program.Sync) && asked != program.Sync {
		return nil, fmt.Errorf("%s has none of these features on the %s host: %v", s.info.Name, s.host, asked&^program.Sync)
	}
	s.engine = result.Engine{Name: s.info.Name, Version: s.info.Version, Host: s.host,
		Features: present, Unsupported: wanted &^ present, Deviations: map[program.Deviations]int{}}
	return s, nil
}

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
	// departure holds the deviations that make it legal, if only strictness makes it a violation.
	departure program.Deviations
}

func (s *session) judge(p *program.Program, trace program.Trace) outcome {
	o := outcome{trace: trace}
	j, err := oracle.Judge(p, s.host, trace, s.info.Deviations)
	if err == nil && s.Strict && j.Verdict == oracle.Deviates {
		o.departure = j.Deviations
		j, err = oracle.Judge(p, s.host, trace, 0)
	}
	if o.Judgement = j; err != nil {
		o.Judgement = oracle.Judgement{Verdict: oracle.Undecided, Doubt: err.Error()}
	}
	return o
}

// An executor runs scripts, in one of the engine's two ways.
type executor func(context.Context, []runners.Script) ([]program.Trace, error)

// runEach runs each subject so many times, and passes on its outcomes.
func (s *session) runEach(ctx context.Context, run executor, subjects []*subject, times int, each func(int, []outcome)) error {
	if len(subjects) == 0 {
		return nil
	}
	scripts := make([]runners.Script, 0, len(subjects)*times)
	for _, subject := range subjects {
		for range times {
			scripts = append(scripts, subject.script)
		}
	}
	traces, err := run(ctx, scripts)
	if err != nil {
		return err
	}
	outcomes := make([]outcome, times)
	for i, subject := range subjects {
		for n, trace := range traces[i*times:][:times] {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			// A search that ran out of budget is slow, and would only do so again.
			if n > 0 && (outcomes[n-1].Verdict == oracle.Undecided || sameRun(trace, outcomes[n-1].trace) && !isEarly(outcomes[n-1])) {
				outcomes[n] = outcomes[n-1]
			} else {
				outcomes[n] = s.judge(subject.program, trace)
			}
		}
		each(i, outcomes)
	}
	return nil
}

func sameRun(a, b program.Trace) bool { return a.End == b.End && slices.Equal(a.Lines, b.Lines) }

// isEarly reports whether only the stamps of a run are at fault.
func isEarly(o outcome) bool {
	return o.Violation != nil && o.trace.End == program.Idle && slices.Equal(o.Violation.Expected, o.trace.Lines)
}

// worst returns the outcome that says most against the engine.
func worst(outcomes []outcome) outcome {
	order := []oracle.Verdict{oracle.Conforms, oracle.Deviates, oracle.Undecided, oracle.Violates}
	return slices.MaxFunc(outcomes, func(a, b outcome) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
}

// test runs a batch, and gives the worst outcome of each subject to count.
func (s *session) test(ctx context.Context, batch []*subject, count func(*subject, outcome)) error {
	err := s.runEach(ctx, s.runner.Run, batch, max(1, s.Repeat), func(i int, outcomes []outcome) {
		s.mu.Lock()
		defer s.mu.Unlock()
		count(batch[i], worst(outcomes))
	})
	s.report()
	return err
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
