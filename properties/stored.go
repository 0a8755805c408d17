package properties

import (
	"context"
	"fmt"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A stored finding passes only if so many runs do, as it may be a race.
const storedRuns = 100

// A storedFinding is a known or an earlier one.
type storedFinding struct {
	id, source string
	known      bool
}

// replayStored runs the known and the earlier findings, then the puzzles.
func (s *session) replayStored(ctx context.Context) error {
	var findings []storedFinding
	for _, entry := range s.Known.of(s.info.Name) {
		findings = append(findings, storedFinding{entry.id, entry.source, true})
	}
	for _, f := range s.Earlier {
		for _, f := range append([]result.Finding{f}, f.Variants...) {
			findings = append(findings, storedFinding{f.ID(), f.Source, false})
		}
	}
	err := s.replayFindings(ctx, findings)
	if err != nil || s.NoCorpus {
		return err
	}
	return s.replayPuzzles(ctx)
}

// replayFindings replays those that fit the campaign, and counts the ones that it cannot.
func (s *session) replayFindings(ctx context.Context, findings []storedFinding) error {
	var fit []storedFinding
	var subjects []*subject
	for _, f := range findings {
		p, err := program.Parse(f.id, f.source)
		if err != nil {
			return fmt.Errorf("the stored finding %w", err)
		}
		stored := subjectOf(p, f.source, Origin{Index: -1})
		if len(p.Body) > 0 && s.lacks(stored) == 0 {
			fit, subjects = append(fit, f), append(subjects, stored)
		}
	}
	s.change(func() { s.engine.Unreplayed = len(fit) })
	runnable, err := s.runnable(ctx, subjects)
	if err != nil {
		return err
	}
	for i, f := range fit {
		predicted, unending := oracle.PredictContext(ctx, subjects[i].program, s.host)
		if !runnable[i] || unending != nil || predicted.Elapsed > longestWait { // it could run away in the engine, and gets no verdict
			continue
		}
		subjects[i].script.Waits = predicted.Elapsed
		subjects[i].script.Alone = !subjects[i].program.Contained() // it may have been a user's file
		if err := s.replayFinding(ctx, subjects[i], f.id, f.known); err != nil {
			return err
		}
		s.change(func() { s.engine.Unreplayed-- })
	}
	return ctx.Err()
}

// replayFinding records a finding under its old name if it still shows, and as passed if not.
func (s *session) replayFinding(ctx context.Context, stored *subject, id string, known bool) (err error) {
	var seen outcome
	for _, attempt := range []struct {
		run       executor
		times     int
		realClock bool
	}{{s.runner.Run, 1, false}, {s.runner.Run, storedRuns, true}, {s.replayEach, freshRuns, true}} {
		stored.script.RealClock = attempt.realClock
		if seen, err = s.try(ctx, attempt.run, stored, attempt.times); err != nil {
			return err
		}
		if seen.Verdict == oracle.Violates {
			return s.examineStored(ctx, &failure{stored, seen, false}, id, known)
		}
	}
	if seen.Verdict != oracle.Undecided {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.engine.Passed = append(s.engine.Passed, id)
	}
	return nil
}

func (s *session) examineStored(ctx context.Context, f *failure, id string, known bool) error {
	c, err := s.investigate(ctx, f)
	if ctx.Err() != nil { // it has shown again, though there was no time to examine it
		c, err = s.describe(f, f.Ops), ctx.Err()
	} else if err != nil || c.isFluke(f) {
		return err
	}
	if operation, sameRule := strings.CutPrefix(id, c.Rule+"/"); sameRule {
		c.Operation, c.Known = operation, known
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(c, f)
	return err
}

// lacks returns the features that a program needs and that are not being tested.
func (s *session) lacks(subject *subject) program.Features {
	missing := subject.script.Uses &^ s.engine.Features
	// A program that asks which host it is on does without the other's listeners.
	if subject.program.Detects("process") || subject.program.Detects("addEventListener") {
		missing &^= program.Errors | program.Rejections
	}
	return missing
}
