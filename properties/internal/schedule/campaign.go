package schedule

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/triage"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// Run replays the stored findings. Then come the opening of the reference sequence and the
// puzzles, and then the seed's programs, while violations are examined beside them.
func (p Plan) Run(ctx context.Context, runner runners.Runner) (result.Engine, error) {
	timed, cancel := p.limit(ctx)
	defer cancel()
	s, err := p.begin(timed, runner)
	defer s.pulse()()
	if err == nil {
		err = s.inHalfTheTime(timed, s.examiner.Recall)
	}
	if err == nil {
		err = s.generate(timed)
	}
	unexamined := s.examiner.Conclude(ctx, s.unexplained())
	s.change(func() {
		s.engine.Unexamined = unexamined
		s.engine.Excused = p.Programs > 0 && p.Shard.Index > p.Programs
	})
	return s.conclude(ctx, timed, err)
}

// inHalfTheTime gives up on some work, which is no error, once it has had half of the time that is left.
func (s *session) inHalfTheTime(ctx context.Context, work func(context.Context) error) error {
	if s.Duration == 0 {
		return work(ctx)
	}
	limited, cancel := context.WithDeadline(ctx, trial.Share(ctx, 0.5))
	defer cancel()
	err := work(limited)
	if limited.Err() != nil {
		return ctx.Err()
	}
	return err
}

// after returns the time so long from now, or zero in a campaign that has no Duration.
func (s *session) after(d time.Duration) time.Time {
	if s.Duration == 0 {
		return time.Time{}
	}
	return time.Now().Add(d)
}

func (s *session) timeLeft() time.Duration { return s.Duration - time.Since(s.Began) }

// replayPuzzles starts no more of them after a quarter of the Duration, or in its second half.
func (s *session) replayPuzzles(ctx context.Context) error {
	share := min(s.Duration/4, s.timeLeft()-s.Duration/2)
	if s.NoCorpus || s.Reference != nil || s.Shard.Index > 1 || s.Duration > 0 && share <= 0 {
		return nil
	}
	end := s.after(share)
	if err := s.reference.LoadPuzzles(ctx); err != nil {
		return err
	}
	first := s.reference.Opening()
	_, err := s.bench.Sweep(ctx, trial.Sweep{
		Count: s.reference.Survey() - first, End: end, Repeat: s.Repeat, Blocks: true,
		Subject: func(i int) *trial.Subject { return s.reference.At(first + i) },
		Judged: func(batch trial.Batch) {
			failures := s.failures(ctx, batch)
			s.change(func() {
				s.engine.Puzzles += len(batch.Subjects)
				s.record(batch, failures)
			})
		},
	})
	return err
}

// generate gives the programs half of the Duration, however long it took to come to them.
func (s *session) generate(ctx context.Context) error {
	span := max(s.timeLeft(), s.Duration/2)
	halfway, end := s.after(span/2), s.after(span)
	if err := s.survey(ctx, halfway); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	reviewed := make(chan triage.Board, 1)
	s.change(func() { s.examining = true })
	group.Go(func() error { return s.examine(ctx, reviewed) })
	group.Go(func() error {
		defer s.change(func() { s.generated = true })
		return s.testSeeded(ctx, end, reviewed)
	})
	return group.Wait()
}

// survey runs the quick programs of the opening, lets the examiner make a first finding of them, and runs the rest.
func (s *session) survey(ctx context.Context, end time.Time) error {
	if err := s.testOpening(ctx, end, s.reference.Quick); err != nil {
		return err
	}
	if len(s.unexplained()) > 0 && !s.single() {
		if err := s.examiner.Preview(ctx); err != nil {
			return err
		}
	}
	slow := func(subject *trial.Subject) bool { return !s.reference.Quick(subject) }
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.testOpening(ctx, end, slow) })
	group.Go(func() error { return s.inHalfTheTime(ctx, s.replayPuzzles) })
	return group.Wait()
}

// A campaign's programs have places from 0, which the shards are dealt in turn.

// openingPlaces returns how many of the first places go to the opening of the reference sequence: at most half.
func (s *session) openingPlaces() int {
	switch {
	case s.Reference != nil:
		return 1
	case s.Start > 0:
		return 0
	case s.Programs > 0:
		return min(s.reference.Opening(), s.Programs/2)
	}
	return s.reference.Opening()
}

// place returns this shard's nth place.
func (s *session) place(n int) int { return n*max(1, s.Shard.Count) + max(0, s.Shard.Index-1) }

// before counts this shard's places that lie before the given one.
func (s *session) before(place int) int {
	stride := max(1, s.Shard.Count)
	return (place - s.place(0) + stride - 1) / stride
}

// testOpening takes its programs evenly from all of it, if there are too few places for all.
func (s *session) testOpening(ctx context.Context, end time.Time, wanted func(*trial.Subject) bool) error {
	places := s.openingPlaces()
	subject := func(n int) *trial.Subject { return s.reference.At(s.place(n) * s.reference.Opening() / places) }
	if s.Reference != nil {
		if err := s.reference.LoadPuzzles(ctx); err != nil {
			return err
		}
		only := s.reference.At(*s.Reference)
		if only == nil {
			return fmt.Errorf("program %d of the reference sequence needs what %s lacks", *s.Reference, s.engine.Name)
		}
		subject = func(int) *trial.Subject { return only }
	}
	ifWanted := func(n int) *trial.Subject {
		if chosen := subject(n); wanted(chosen) {
			return chosen
		}
		return nil
	}
	return s.sweep(ctx, trial.Sweep{Count: s.before(places), End: end, Blocks: true, Subject: ifWanted}, func(batch trial.Batch, failures []*trial.Failure) {
		s.record(batch, failures)
		s.queue(failures, func(int) int { return -1 })
	})
}

// testSeeded steers by the causes as they are found. A campaign of so many Programs must not
// depend on timing, so it waits for those of the opening, and steers by them alone.
func (s *session) testSeeded(ctx context.Context, end time.Time, reviewed <-chan triage.Board) error {
	first, count := s.before(s.openingPlaces()), math.MaxInt/4
	board := s.currentBoard
	if s.Programs > 0 {
		count = s.before(s.Programs) - first
		fixed := triage.Board{}
		if count > 0 && first > 0 {
			fixed = <-reviewed
		}
		board = func() triage.Board { return fixed }
	}
	subject := func(n int) *trial.Subject { return s.draw(ctx, s.Start+s.place(first+n), board()) }
	return s.sweep(ctx, trial.Sweep{Count: count, End: end, Subject: subject, GiveWay: s.giveWay}, func(batch trial.Batch, failures []*trial.Failure) {
		s.queue(failures, func(i int) int { return batch.Numbers[i] })
		s.settle(batch.From, batch.To)
		s.awaitRoom()
	})
}

func (s *session) currentBoard() triage.Board {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.board
}

// A place is drawn up to mostDraws times. Each draw is a program of the seed's, a redraw apart from the last.
const mostDraws, redraw = 3, 1_000_000_000

// draw prefers a program that takes no known trigger, since that one must conform.
func (s *session) draw(ctx context.Context, index int, board triage.Board) *trial.Subject {
	for draws := 1; ; draws++ {
		subject := s.bench.Generated(s.Seed, index)
		if draws == mostDraws || !board.Steers() || !board.Triggered(oracle.FactsOf(ctx, subject.Program, s.bench.Host)) {
			return subject
		}
		index += redraw
	}
}

// sweep tests and counts programs. It calls judged under the lock, with a failure or nil for each.
func (s *session) sweep(ctx context.Context, sweep trial.Sweep, judged func(trial.Batch, []*trial.Failure)) error {
	subject := sweep.Subject
	sweep.Repeat = s.Repeat
	sweep.Subject = func(n int) *trial.Subject { return s.unlessMissed(subject(n)) }
	sweep.Judged = func(batch trial.Batch) {
		failures := s.failures(ctx, batch)
		s.change(func() {
			for i, o := range batch.Outcomes {
				s.count(batch.Subjects[i], o)
			}
			judged(batch, failures)
		})
	}
	unfinished, err := s.bench.Sweep(ctx, sweep)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.change(func() { s.engine.Unfinished += unfinished })
	}
	return err
}

func (s *session) failures(ctx context.Context, batch trial.Batch) []*trial.Failure {
	failures := make([]*trial.Failure, len(batch.Outcomes))
	for i, o := range batch.Outcomes {
		if o.Violates() { // it is counted, so it needs its facts even if the time is up
			failures[i] = s.bench.Failure(context.WithoutCancel(ctx), batch.Subjects[i], o)
		}
	}
	return failures
}

// record hands the examiner answers of the reference sequence, while it is not at work.
func (s *session) record(batch trial.Batch, failures []*trial.Failure) {
	for i, o := range batch.Outcomes {
		var facts *oracle.Facts
		if failures[i] != nil {
			facts = failures[i].Facts
		}
		s.examiner.Record(batch.Subjects[i], o, facts)
	}
}

// unlessMissed returns nil, and counts it, if the engine lacks something that a program needs.
func (s *session) unlessMissed(subject *trial.Subject) *trial.Subject {
	if subject == nil {
		return nil
	}
	missed := s.bench.Missed(subject)
	if len(missed) == 0 {
		return subject
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.engine.Skipped++
	for _, place := range missed {
		s.engine.Missing[place].Programs++
	}
	return nil
}
