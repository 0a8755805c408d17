package js

import (
	"context"
	"time"
)

// Work bounds time and memory together. A unit is one node evaluated, which takes about 10 ns.
const (
	// MaxWork is the most that one run may do.
	MaxWork = 150_000_000
	// wordWork is the work that pays for 16 bytes of memory.
	wordWork = 6

	// A run looks at its budget after firstPoll, which few generated programs reach, and then at each nextPoll.
	firstPoll, nextPoll = 250_000, 2000
)

// Work is counted, so that an answer does not depend on the machine's load. Should some
// operation cost far more than it is charged, these bound its time all the same.
const graceTime, slowestUnit = 4 * time.Second, 400 * time.Nanosecond

// A Budget is the work that a series of runs may do together.
type Budget struct {
	ctx   context.Context
	began time.Time
	// busy is the process's time on the processor at the first look at the budget.
	busy time.Duration
	// Limit is the most that Spent may reach.
	Limit, Spent int
}

// NewBudget returns a budget that also runs out when ctx ends.
func NewBudget(ctx context.Context, limit int) Budget {
	return Budget{ctx: ctx, began: time.Now(), Limit: limit}
}

// Allows reports whether so much more work is within the budget.
func (b *Budget) Allows(work int) bool {
	total := b.Spent + work
	return total <= b.Limit && b.ctx.Err() == nil && !b.hasTaken(graceTime+time.Duration(total)*slowestUnit)
}

// hasTaken asks both clocks, since on a loaded machine the one runs on while the process
// waits, and the other counts the work of all its goroutines.
func (b *Budget) hasTaken(limit time.Duration) bool {
	if b.busy == 0 {
		b.busy = processorTime()
	}
	return time.Since(b.began) > limit && processorTime()-b.busy > limit
}

// OutOfWork is the panic of a run that did all the work it may.
type OutOfWork struct{}

// Tick counts work that takes time, but no memory.
func (m *Machine) Tick(units int) {
	m.Work += units
	if m.Work > m.pollAt {
		m.poll()
	}
}

// Spend counts work that allocates 16 bytes for each word, or takes about as long.
func (m *Machine) Spend(words int) { m.Tick(words * wordWork) }

// refund takes back what Spend counted, once the memory is free.
func (m *Machine) refund(words int) {
	m.peak = m.PeakWork()
	m.Work -= words * wordWork
}

// PeakWork returns the most that Work has been, which is the allowance that the run has needed.
func (m *Machine) PeakWork() int { return max(m.peak, m.Work) }

//go:noinline
func (m *Machine) poll() {
	if m.Work > m.allowance || !m.budget.Allows(m.Work) {
		panic(OutOfWork{})
	}
	m.pollAt = min(m.allowance, m.Work+nextPoll)
}

// scan pays for comparing or hashing v, which takes long only for a long string.
func (m *Machine) scan(v Value) {
	switch v := v.(type) {
	case String:
		m.Tick(len(v) / 64)
	case symbol:
		m.Tick(len(v) / 64)
	}
}
