package schedule

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/triage"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

// A backlog holds the violations that no case explains. They are examined in the order of
// their programs, whichever batch ends first. The session's lock guards it.
type backlog struct {
	waiting []violation
	// settled counts the seed's first programs, all of which are judged. ahead has the later batches that are, by their start.
	settled int
	ahead   map[int]int
	// generated says that no more will come, and examined that no more will be taken.
	generated, examined bool
	// examining says that the examiner is at work, and not waiting for a violation.
	examining bool
	// focused says that the campaign's one program has failed, and is all that it reports.
	focused bool
}

// A violation's number is -1 if it is from the opening.
type violation struct {
	*trial.Failure
	number int
}

// maxWaiting bounds memory when the examiner falls behind.
const maxWaiting = 4000

// queue takes a failure or nil for each program of a batch.
func (s *session) queue(failures []*trial.Failure, number func(i int) int) {
	for i, f := range failures {
		if f != nil && !s.attribute(f) {
			s.waiting = append(s.waiting, violation{f, number(i)})
		}
	}
}

func (s *session) attribute(f *trial.Failure) bool {
	place := s.board.Explain(f)
	if place == triage.None {
		return false
	}
	s.explained[place]++
	if f.Trace.End == program.Hung { // the examiner will not see it, and so cannot say so
		s.bench.Hangs.Store(true)
	}
	return true
}

func (s *session) settle(from, to int) {
	if s.ahead == nil {
		s.ahead = map[int]int{}
	}
	s.ahead[from] = to
	for s.ahead[s.settled] > 0 {
		next := s.ahead[s.settled]
		delete(s.ahead, s.settled)
		s.settled = next
	}
}

func (s *session) awaitRoom() {
	s.changed.Broadcast()
	for len(s.waiting) > maxWaiting && !s.examined {
		s.changed.Wait()
	}
}

// giveWay leaves most of the engine to the examiner while it is at work. Each of its many small
// batches would else wait behind large ones, whose violations would only join the backlog.
// In the last sixth of the time it leaves all of it, so that the backlog is gone by the end.
func (s *session) giveWay(wait bool) bool {
	wait = wait || s.Duration > 0 && s.timeLeft() < s.Duration/6
	s.mu.Lock()
	defer s.mu.Unlock()
	for wait && s.examining && !s.examined {
		s.changed.Wait()
	}
	return s.examining && !s.examined
}

// receive takes a new board from the examiner.
func (s *session) receive(board triage.Board) {
	s.change(func() {
		s.board = board
		s.waiting = slices.DeleteFunc(s.waiting, func(v violation) bool { return s.attribute(v.Failure) })
	})
	s.report()
}

// single reports whether the campaign is one program, as in the command that repeats a finding.
func (p Plan) single() bool {
	return len(p.Earlier) == 0 && (p.Reference != nil || p.Programs == 1 && p.NoCorpus)
}

// examine sends the board once the opening and the stored findings are dealt with.
func (s *session) examine(ctx context.Context, reviewed chan<- triage.Board) error {
	defer s.change(func() { s.examined = true })
	defer close(reviewed)
	defer context.AfterFunc(ctx, func() { s.change(func() {}) })()
	if s.single() {
		f := s.next(ctx)
		if f == nil && s.currentBoard().Cases == nil {
			return ctx.Err()
		}
		s.examiner.Focus(f)
		s.change(func() { s.focused = f != nil })
	}
	if err := s.examiner.Review(ctx); err != nil {
		return err
	}
	reviewed <- s.currentBoard()
	for f := s.next(ctx); f != nil; f = s.next(ctx) {
		place, err := s.examiner.Explain(ctx, f)
		if err != nil {
			return err
		}
		s.change(func() { s.dismiss(f, place) })
	}
	return ctx.Err()
}

// next waits for the first violation that no earlier one can still precede, and returns nil if none will come.
func (s *session) next(ctx context.Context) *trial.Failure {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.examining = false
	s.changed.Broadcast()
	for ; ctx.Err() == nil; s.changed.Wait() {
		if len(s.waiting) == 0 && s.generated {
			return nil
		}
		if len(s.waiting) == 0 {
			continue
		}
		first := slices.MinFunc(s.waiting, func(a, b violation) int { return a.number - b.number })
		if first.number < s.settled || s.generated {
			s.examining = true
			return first.Failure
		}
	}
	return nil
}

// dismiss takes an examined violation off the list, unless a new board has. One that has no case counts as undecided.
func (s *session) dismiss(f *trial.Failure, place int) {
	i := slices.IndexFunc(s.waiting, func(v violation) bool { return v.Failure == f })
	if i < 0 {
		return
	}
	s.waiting = slices.Delete(s.waiting, i, i+1)
	if place == triage.None {
		s.retract(f.Subject)
	} else {
		s.explained[place]++
	}
}

func (s *session) unexplained() (failures []*trial.Failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.waiting {
		failures = append(failures, v.Failure)
	}
	return failures
}
