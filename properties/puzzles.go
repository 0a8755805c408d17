package properties

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/runners"
)

// A timed campaign starts no more puzzles after 1/puzzleShare of its time, or in its second half.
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
	pace := s.newPace(time.Now().Add(min(s.Duration/puzzleShare, s.timeLeft()-s.Duration/2)))
	if pace.next() == 0 {
		return nil
	}
	_, subjects, err := s.fitting(ctx, puzzles)
	if err != nil {
		return err
	}
	var claimed atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range s.info.Width {
		group.Go(func() error { return s.solve(ctx, subjects, &claimed, *pace) })
	}
	return group.Wait()
}

// solve tests batches of the puzzles that no other worker has claimed.
func (s *session) solve(ctx context.Context, puzzles []*subject, claimed *atomic.Int64, pace pace) error {
	for size := pace.next(); size > 0; size = pace.next() {
		first := int(claimed.Add(int64(size))) - size
		if first >= len(puzzles) {
			break
		}
		batch, start := puzzles[first:min(first+size, len(puzzles))], time.Now()
		if err := s.test(ctx, batch, s.tallyPuzzle); err != nil {
			return err
		}
		pace.record(len(batch), time.Since(start))
	}
	return nil
}

func (s *session) tallyPuzzle(puzzle *subject, o outcome) {
	s.engine.Puzzles++
	if o.Verdict == oracle.Violates {
		s.sort(&failure{puzzle, o, false})
	}
}

// fitting returns the puzzles whose host and features are being tested, and that the engine can run.
func (s *session) fitting(ctx context.Context, puzzles []corpus.Puzzle) (fit []corpus.Puzzle, subjects []*subject, err error) {
	puzzles = slices.DeleteFunc(slices.Clone(puzzles), func(p corpus.Puzzle) bool {
		return !slices.Contains(p.Hosts, s.host) || p.Features()&^s.engine.Features != 0
	})
	all := make([]*subject, len(puzzles))
	for i, p := range puzzles {
		all[i] = subjectOf(p.Program, p.Source, Origin{Index: -1})
	}
	runnable, err := s.runnable(ctx, all)
	for i, can := range runnable {
		if can {
			fit, subjects = append(fit, puzzles[i]), append(subjects, all[i])
		}
	}
	return fit, subjects, err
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
	puzzles, subjects, err := s.fitting(ctx, puzzles)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.tryEach(ctx, run, subjects, 1)
	if err != nil {
		return nil, err
	}
	for i, o := range outcomes {
		answers = append(answers, Answer{puzzles[i], o.trace.Lines, o.Judgement})
	}
	return answers, nil
}
