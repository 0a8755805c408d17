package properties

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/loopcheck/loopcheck/reports/result"
)

const defaultOvertime = 4 * time.Second

// Deadline returns when a campaign with a Duration gives up whatever is under way.
func (c Campaign) Deadline() time.Time {
	return c.Began.Add(c.Duration).Add(cmp.Or(c.Overtime, defaultOvertime))
}

// until returns a context that ends at the given time, if the campaign has a Duration.
func (c Campaign) until(ctx context.Context, end time.Time) (context.Context, context.CancelFunc) {
	if c.Duration == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, end)
}

// replayInTime gives the stored findings and the puzzles at most half of the time that is left.
func (s *session) replayInTime(ctx context.Context) error {
	replaying, cancel := s.until(ctx, time.Now().Add(time.Until(s.Deadline())/2))
	defer cancel()
	err := s.replayStored(replaying)
	if replaying.Err() != nil {
		return ctx.Err()
	}
	return err
}

// generationEnd returns when the last batch may start. Generated programs get half of
// the Duration, however long it took to come to them.
func (s *session) generationEnd() time.Time {
	return time.Now().Add(max(s.timeLeft(), s.Duration/2))
}

func (s *session) timeLeft() time.Duration { return s.Duration - time.Since(s.Began) }

// A pace sizes one worker's batches so that they end in time, since a batch that is cut short is lost.
type pace struct {
	timed       bool
	end         time.Time
	least, most int
	// each is how long a program is thought to take.
	each time.Duration
	// limit keeps one quick batch from being followed by a far larger one.
	limit int
}

// runsPerCore is how many runs any engine has going at once, so that fewer would be no quicker.
const runsPerCore = 4

// newPace starts from the guess that each run takes as long as all of the probes did.
func (s *session) newPace(end time.Time) *pace {
	repeat := max(1, s.Repeat)
	return &pace{
		timed: s.Duration > 0, end: end, each: s.probeTime * time.Duration(repeat),
		least: max(1, runsPerCore*runtime.GOMAXPROCS(0)/s.info.Width/repeat), most: max(1, s.info.BatchSize/repeat),
	}
}

// next returns the size of the next batch, which is 0 when the time is up.
func (p *pace) next() int {
	left := time.Until(p.end)
	switch {
	case !p.timed:
		return p.most
	case left <= 0:
		return 0
	}
	return min(p.most, cmp.Or(p.limit, p.most), max(p.least, int(left/max(p.each, 1))))
}

func (p *pace) record(programs int, took time.Duration) {
	if programs > 0 {
		p.each, p.limit = took/time.Duration(programs), 4*programs
	}
}

func (s *session) noteUnfinished(ctx context.Context, programs int) {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.change(func() { s.engine.Unfinished += programs })
	}
}

// An InconclusiveError says why a campaign tested too little for a pass.
type InconclusiveError string

func (e InconclusiveError) Error() string { return string(e) }

// conclude returns the results of work that was done under timed, and ended with err.
func (s *session) conclude(ctx, timed context.Context, err error) (result.Engine, error) {
	engine := s.finish()
	why, inconclusive := errors.AsType[InconclusiveError](err)
	switch {
	case inconclusive:
		engine.Error = string(why)
	case err != nil && ctx.Err() != nil:
		return engine, ctx.Err()
	case err != nil && timed.Err() == nil:
		return engine, err
	}
	if why := engine.Inconclusive(); why != "" {
		return engine, InconclusiveError(why)
	}
	return engine, nil
}
