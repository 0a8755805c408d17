package properties

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/reference"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/runners"
)

// An Answer is what an engine printed for a puzzle, with the verdict on it.
type Answer struct {
	Puzzle corpus.Puzzle
	Lines  []string
	oracle.Judgement
}

// RunPuzzles returns an engine's answers to those of the puzzles that it has the host
// and features for. With alone, each runs as a plain script in a fresh engine.
func RunPuzzles(ctx context.Context, runner runners.Runner, puzzles []corpus.Puzzle, alone bool) (answers []Answer, err error) {
	bench, err := trial.Open(ctx, runner, trial.Terms{})
	if err != nil {
		return nil, err
	}
	subjects, err := reference.Puzzles(ctx, bench, puzzles)
	if err != nil {
		return nil, err
	}
	way := trial.Batched
	if alone {
		way = trial.Fresh
	}
	outcomes, err := bench.Test(ctx, way, slices.DeleteFunc(slices.Clone(subjects), func(s *trial.Subject) bool { return s == nil }), 1)
	if err != nil {
		return nil, err
	}
	for i, subject := range subjects {
		if subject != nil {
			o := outcomes[len(answers)]
			answers = append(answers, Answer{puzzles[i], o.Trace.Lines, o.Judgement})
		}
	}
	return answers, nil
}
