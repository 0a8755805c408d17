package properties

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/runners"
)

// A timed campaign starts no more puzzles after 1/puzzleShare of its time.
const puzzleShare = 4

// replayPuzzles runs the puzzles that fit the campaign, in its first shard.
func (s *session) replayPuzzles(ctx context.Context) error {
	if s.Shard.Index > 1 {
		return nil
	}
	puzzles, err := corpus.All()
	if err != nil {
		return err
	}
	// The stamps show an early timer under its own name, and such a puzzle under another.
	puzzles = slices.DeleteFunc(puzzles, func(p corpus.Puzzle) bool { return p.Rule == oracle.TimerEarly })
	_, subjects := s.fitting(puzzles)
	start := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.info.Width)
	for batch := range slices.Chunk(subjects, max(1, s.info.BatchSize/max(1, s.Repeat))) {
		group.Go(func() error {
			if s.Duration > 0 && time.Since(start) > s.Duration/puzzleShare {
				return nil
			}
			return s.test(ctx, batch, func(subject *subject, o outcome) {
				if s.engine.Puzzles++; o.Verdict == oracle.Violates {
					s.sort(&failure{subject, o, false})
				}
			})
		})
	}
	return group.Wait()
}

// fitting returns the puzzles whose host and features are being tested.
func (s *session) fitting(puzzles []corpus.Puzzle) (fit []corpus.Puzzle, subjects []*subject) {
	for _, p := range puzzles {
		if slices.Contains(p.Hosts, s.host) && p.Features()&^s.engine.Features == 0 {
			fit, subjects = append(fit, p), append(subjects, subjectOf(p.Program, p.Source, Origin{Index: -1}))
		}
	}
	return fit, subjects
}

// An Answer is what an engine printed for a puzzle, with the verdict on it.
type Answer struct {
	Puzzle corpus.Puzzle
	Lines  []string
	oracle.Judgement
}

// RunPuzzles returns an engine's answers to those of the puzzles that it has the host
// and features for. With alone, each runs as a plain script in a fresh engine.
func RunPuzzles(ctx context.Context, runner runners.Runner, puzzles []corpus.Puzzle, alone bool) (answers []Answer, err error) {
	s, err := Campaign{}.begin(ctx, runner)
	if err != nil {
		return nil, err
	}
	run := executor(runner.Run)
	if alone {
		run = s.replayEach
	}
	puzzles, subjects := s.fitting(puzzles)
	runs, err := runEach(ctx, run, subjects, 1)
	for i, traces := range runs {
		answers = append(answers, Answer{puzzles[i], traces[0].Lines, s.worst(subjects[i], traces).Judgement})
	}
	return answers, err
}
