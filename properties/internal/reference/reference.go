// Package reference is the sequence of programs that has no seed: the smallest ones, a sample of
// generated ones, the puzzles, and then more generated ones. A cause is named from the first of them
// that shows it, so that it has one name whichever seed led to it.
package reference

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/gen/small"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

// seed is one that nobody would choose.
const seed = 1 << 63

// A Sequence holds the programs for one engine's host and features.
type Sequence struct {
	bench *trial.Bench
	small []small.Program
	// puzzles holds nil for one that the engine cannot run. It is nil until they are loaded.
	puzzles []*trial.Subject
}

// New returns a sequence that has only its opening, until LoadPuzzles is called.
func New(bench *trial.Bench) *Sequence {
	return &Sequence{bench: bench, small: small.Programs(bench.Host, bench.Features)}
}

// LoadPuzzles asks the engine which of the puzzles it can run, unless that is done.
func (s *Sequence) LoadPuzzles(ctx context.Context) error {
	if s.puzzles != nil {
		return nil
	}
	all, err := corpus.All()
	if err != nil {
		return err
	}
	// The stamps show an early timer under its own name, and such a puzzle under another.
	all = slices.DeleteFunc(all, func(p corpus.Puzzle) bool { return p.Rule == oracle.TimerEarly })
	puzzles, err := Puzzles(ctx, s.bench, all)
	if err == nil {
		s.puzzles = puzzles
	}
	return err
}

// Puzzles returns a subject for each puzzle, or nil where the engine lacks its host or what it needs.
func Puzzles(ctx context.Context, bench *trial.Bench, puzzles []corpus.Puzzle) ([]*trial.Subject, error) {
	var fitting []*trial.Subject
	var places []int
	for i, p := range puzzles {
		if slices.Contains(p.Hosts, bench.Host) && p.Features()&^bench.Features == 0 {
			fitting, places = append(fitting, trial.NewSubject(p.Program, p.Source, trial.Origin{Index: -1})), append(places, i)
		}
	}
	runnable, err := bench.Runnable(ctx, fitting)
	subjects := make([]*trial.Subject, len(puzzles))
	for i, can := range runnable {
		if can {
			subjects[places[i]] = fitting[i]
		}
	}
	return subjects, err
}

// SampleSize is how many generated programs follow the small ones.
const SampleSize = 256

// Small counts the small programs, and so is the index of the sample's first.
func (s *Sequence) Small() int { return len(s.small) }

// Opening counts the small programs and the sample, and so is the index of the first puzzle.
func (s *Sequence) Opening() int { return len(s.small) + SampleSize }

// Survey counts those and the puzzles.
func (s *Sequence) Survey() int { return s.Opening() + len(s.puzzles) }

// Written reports whether a program is a small one or a puzzle.
func (s *Sequence) Written(index int) bool {
	return index < s.Small() || index >= s.Opening() && index < s.Survey()
}

// slow holds the features whose programs wait for real time, or often get a realm to themselves.
const slow = program.Errors | program.Rejections | program.Patches | program.LongTasks |
	program.Modules | program.Files | program.Frames | program.Fetch | program.Geolocation

// Quick reports whether a program is in the part of the opening that is run first.
func (s *Sequence) Quick(subject *trial.Subject) bool {
	return subject.Origin.Index < s.Opening() && subject.Script.Uses&slow == 0
}

// At returns a program, or nil for a puzzle that does not fit.
func (s *Sequence) At(index int) *trial.Subject {
	origin := trial.Origin{Index: index, Reference: true}
	if index < s.Small() {
		return s.bench.Numbered(s.small[index].Tree(), s.small[index].Source, origin)
	}
	if index < s.Opening() {
		return s.generated(index-s.Small(), origin)
	}
	if index >= s.Survey() {
		return s.generated(SampleSize+index-s.Survey(), origin)
	}
	puzzle := s.puzzles[index-s.Opening()]
	if puzzle == nil {
		return nil
	}
	return s.bench.Numbered(puzzle.Program, puzzle.Script.Source, origin)
}

func (s *Sequence) generated(n int, origin trial.Origin) *trial.Subject {
	subject := s.bench.Generated(seed, n)
	subject.Origin = origin
	return subject
}
