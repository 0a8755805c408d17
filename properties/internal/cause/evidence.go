package cause

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/loopcheck/loopcheck/oracle"
)

// Evidence is the facts of programs that passed or failed. The zero Evidence has none.
type Evidence struct {
	facts  []*oracle.Facts
	taking map[oracle.Fact]*bitset.BitSet
	// unexplained holds the programs that failed, and that no cause accounts for yet.
	passing, unexplained bitset.BitSet
}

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
func (e *Evidence) Fail(facts *oracle.Facts) uint {
	n := e.add(facts)
	e.unexplained.Set(n)
	return n
}

// Dismiss leaves a failure out of account.
func (e *Evidence) Dismiss(n uint) { e.unexplained.Clear(n) }

// Unexplained reports whether a failure still lacks a cause.
func (e *Evidence) Unexplained(n uint) bool { return e.unexplained.Test(n) }

func (e *Evidence) add(facts *oracle.Facts) uint {
	n := uint(len(e.facts))
	e.facts = append(e.facts, facts)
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
