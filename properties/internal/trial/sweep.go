package trial

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Sweep keeps the engine busy with batches of numbered programs.
type Sweep struct {
	// Count is how many there are, and End when the last batch may start. End may be zero.
	Count int
	End   time.Time
	// Repeat runs each so many times. It defaults to 1.
	Repeat int
	// Blocks keeps the same programs together on every run, where they share a realm and time
	// allows. What an engine prints can depend on what it has run before.
	Blocks bool
	// Subject returns program i, or nil to leave it out. Judged is given each batch. Both are called concurrently.
	Subject func(i int) *Subject
	Judged  func(Batch)
	// GiveWay, if set, reports whether other work needs the engine, or with wait returns once none
	// does. Meanwhile a worker for each other core goes on, with small batches.
	GiveWay func(wait bool) bool
}

// A Batch is what became of the programs from From up to To.
type Batch struct {
	From, To int
	// Numbers holds those that were not left out, with a subject and its worst outcome for each.
	Numbers  []int
	Subjects []*Subject
	Outcomes []Outcome
}

const smallBatch = 16

// Sweep also returns how many programs were still running when it failed.
func (b *Bench) Sweep(ctx context.Context, s Sweep) (unfinished int, err error) {
	var claimed, lost atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for worker := range b.Info.Width {
		group.Go(func() error {
			pace := b.newPace(s)
			for ctx.Err() == nil {
				hindered := s.GiveWay != nil && s.GiveWay(worker >= max(1, runtime.GOMAXPROCS(0)-1))
				size := pace.next()
				if size == 0 {
					return nil
				}
				if hindered {
					size = min(size, smallBatch)
				}
				to := int(claimed.Add(int64(size)))
				batch := s.fill(to-size, min(to, s.Count))
				if batch.From >= s.Count {
					return nil
				}
				start := time.Now()
				outcomes, err := b.Test(ctx, Batched, batch.Subjects, max(1, s.Repeat))
				if err != nil {
					lost.Add(int64(len(batch.Subjects)))
					return err
				}
				if len(outcomes) > 0 {
					pace.record(size, time.Since(start))
				}
				batch.Outcomes = outcomes
				s.Judged(batch)
			}
			return ctx.Err()
		})
	}
	err = group.Wait()
	return int(lost.Load()), err
}

func (s Sweep) fill(from, to int) Batch {
	batch := Batch{From: from, To: to}
	for i := from; i < to; i++ {
		if subject := s.Subject(i); subject != nil {
			batch.Numbers, batch.Subjects = append(batch.Numbers, i), append(batch.Subjects, subject)
		}
	}
	return batch
}

// A pace sizes one worker's batches so that they end in time, since a batch that is cut short is lost.
type pace struct {
	end         time.Time
	least, most int
	// each is how long a program is thought to take.
	each time.Duration
	// limit keeps one quick batch from being followed by a far larger one.
	limit int
	// block is the size to keep to, if any.
	block int
}

// An engine whose batches hold two blocks runs them in one realm, and so takes for a
// block about as long as for blockProbes rounds of the probes. A block may end blockGrace late.
const blockSize, blockProbes, blockGrace = 64, 4, 2 * time.Second

// runsPerCore is how many runs any engine has going at once, so that fewer would be no quicker.
const runsPerCore = 4

// newPace starts from the guess that each run takes as long as all of the probes did.
func (b *Bench) newPace(s Sweep) *pace {
	repeat, width := max(1, s.Repeat), b.Info.Width
	p := &pace{
		end: s.End, each: b.ProbeTime * time.Duration(repeat),
		least: max(1, runsPerCore*runtime.GOMAXPROCS(0)/width/repeat),
		most:  min(max(1, b.Info.BatchSize/repeat), 1+s.Count/width), // which spreads a short sweep over all the cores
	}
	if s.Blocks && b.Info.BatchSize >= 2*blockSize*repeat {
		p.block, p.each = blockSize, p.each*blockProbes/blockSize
	}
	return p
}

// next returns the size of the next batch, which is 0 when the time is up.
func (p *pace) next() int {
	left := time.Until(p.end)
	switch {
	case p.end.IsZero():
		return cmp.Or(p.block, p.most)
	case left <= 0:
		return 0
	case p.block > 0 && time.Duration(p.block)*p.each <= max(left, blockGrace):
		return p.block
	}
	return min(p.most, cmp.Or(p.limit, p.most), max(p.least, int(left/max(p.each, 1))))
}

func (p *pace) record(programs int, took time.Duration) {
	p.each, p.limit = took/time.Duration(programs), 4*programs
}

// Share returns when so much of the time that ctx has left will have passed, or zero if it has no deadline.
func Share(ctx context.Context, share float64) time.Time {
	deadline, timed := ctx.Deadline()
	if !timed {
		return time.Time{}
	}
	return time.Now().Add(time.Duration(share * float64(time.Until(deadline))))
}
