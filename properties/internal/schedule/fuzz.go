package schedule

import (
	"context"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/triage"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A Checker tests the programs that a fuzzer makes, one at a time.
type Checker struct{ session *session }

// Checker probes the engine, and replays the known findings.
func (p Plan) Checker(ctx context.Context, runner runners.Runner) (Checker, error) {
	s, err := p.begin(ctx, runner)
	if err == nil {
		err = s.recallAlone(ctx)
	}
	return Checker{s}, err
}

// recallAlone readies the known findings for programs that are no part of a campaign.
func (s *session) recallAlone(ctx context.Context) error {
	if err := s.examiner.Recall(ctx); err != nil {
		return err
	}
	return s.examiner.ExplainUnrecorded(ctx)
}

// Tested returns the host and the features to make programs for.
func (c Checker) Tested() (program.Host, program.Features) {
	return c.session.bench.Host, c.session.bench.Features
}

// fuzzExamineTime leaves room under the ten seconds that Go's fuzzer gives an input.
const fuzzExamineTime = 6 * time.Second

// Check returns the finding for a program's violation, if it has one that is not known.
func (c Checker) Check(ctx context.Context, p *program.Program) (*result.Finding, error) {
	s := c.session
	subject := s.unlessMissed(trial.NewSubject(p, p.String(), trial.Origin{Index: -1}))
	if subject == nil {
		return nil, nil
	}
	o, err := s.bench.Try(ctx, trial.Batched, subject, 1)
	if err != nil || !o.Violates() {
		return nil, err
	}
	f := s.bench.Failure(ctx, subject, o)
	place := s.board.Explain(f)
	if place == triage.None {
		examining, cancel := context.WithTimeout(ctx, fuzzExamineTime)
		defer cancel()
		place, err = s.examiner.ExplainAlone(examining, s.bench, f)
	}
	if err != nil || place == triage.None || s.board.Cases[place].Finding.Known {
		return nil, err
	}
	return new(s.board.Cases[place].Finding), nil
}
