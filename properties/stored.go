package properties

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A stored finding passes only if so many runs do, as it may be a race.
const storedRuns = 100

// replayStored runs the known and the earlier findings, then the puzzles.
func (s *session) replayStored(ctx context.Context) error {
	for _, entry := range s.Known.of(s.info.Name) {
		if err := s.replayFinding(ctx, entry.id, entry.source, true); err != nil {
			return err
		}
	}
	for _, f := range s.Earlier {
		for _, f := range append([]result.Finding{f}, f.Variants...) {
			if err := s.replayFinding(ctx, f.ID(), f.Source, false); err != nil {
				return err
			}
		}
	}
	if s.NoCorpus {
		return nil
	}
	return s.replayPuzzles(ctx)
}

// replayFinding records a finding under its old name if it still shows, and as passed if not.
func (s *session) replayFinding(ctx context.Context, id, source string, known bool) error {
	p, err := program.Parse(id, source)
	if err != nil {
		return fmt.Errorf("the stored finding %w", err)
	}
	stored := subjectOf(p, source, Origin{Index: -1})
	if len(p.Body) == 0 || s.lacks(stored) != 0 {
		return nil
	}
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
	if err != nil || ctx.Err() != nil || c.isFluke(f) {
		return cmp.Or(err, ctx.Err())
	}
	if operation, sameRule := strings.CutPrefix(id, c.Rule+"/"); sameRule {
		c.Operation, c.Known = operation, known
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(c, f)
	return nil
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
