package cause

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/loopcheck/loopcheck/oracle"
)

// Evidence is the facts of programs that passed or failed. The zero Evidence has none.
type Evidence struct {
	facts []*oracle.Facts
	// effects holds zero for a program that passed.
	effects []Effect
	taking  map[oracle.Fact]*bitset.BitSet
	// unexplained holds the programs that failed, and that no cause accounts for yet.
	passing, unexplained bitset.BitSet
}

// An Effect is the way in which a run goes wrong. It is no part of a cause, but a fault mostly
// has one, so failures with another say little of its trigger. Effects can be or-ed together.
type Effect uint8

// The effects.
const (
	// Reorders prints the right lines in a wrong order, and Alters prints other lines.
	Reorders Effect = 1 << iota
	Alters
	Crashes
)

// Pass records a program that passed.
func (e *Evidence) Pass(facts *oracle.Facts) { e.passing.Set(e.add(facts)) }

// contrastWeight is how many programs one counts for that differs from a witness in a single thing.
const contrastWeight = 4

// Contrast records such a program, which passed.
func (e *Evidence) Contrast(facts *oracle.Facts) {
	for range contrastWeight {
		e.Pass(facts)
	}
}

// Fail records a program that failed, and returns its number.
func (e *Evidence) Fail(facts *oracle.Facts, effect Effect) uint {
	n := e.add(facts)
	e.effects[n] = effect
	e.unexplained.Set(n)
	return n
}

// unexplainedWith returns the unexplained failures that have one of the effects.
func (e *Evidence) unexplainedWith(effects Effect) *bitset.BitSet {
	var failures bitset.BitSet
	for n := range e.unexplained.EachSet() {
		if e.effects[n]&effects != 0 {
			failures.Set(n)
		}
	}
	return &failures
}

// own returns the likeliest trigger of one failure.
func (e *Evidence) own(n uint) guess { return e.likeliest(e.facts[n], e.unexplainedWith(e.effects[n])) }

// Dismiss leaves a failure out of account.
func (e *Evidence) Dismiss(n uint) { e.unexplained.Clear(n) }

// Unexplained reports whether a failure still lacks a cause.
func (e *Evidence) Unexplained(n uint) bool { return e.unexplained.Test(n) }

func (e *Evidence) add(facts *oracle.Facts) uint {
	n := uint(len(e.facts))
	e.facts, e.effects = append(e.facts, facts), append(e.effects, 0)
	for fact, takers := range e.taking {
		takers.SetTo(n, facts.Has(fact))
	}
	return n
}

// takers returns the programs that have a fact. The caller must not change the set.
func (e *Evidence) takers(fact oracle.Fact) *bitset.BitSet {
	if e.taking[fact] != nil {
		return e.taking[fact]
	}
	takers := bitset.New(uint(len(e.facts)))
	for n, facts := range e.facts {
		if facts.Has(fact) {
			takers.Set(uint(n))
		}
	}
	if e.taking == nil {
		e.taking = map[oracle.Fact]*bitset.BitSet{}
	}
	e.taking[fact] = takers
	return takers
}

// within returns those of the programs that take a trigger.
func (e *Evidence) within(t Trigger, programs *bitset.BitSet) *bitset.BitSet {
	programs = programs.Clone()
	for _, fact := range t {
		programs.InPlaceIntersection(e.takers(fact))
	}
	return programs
}
