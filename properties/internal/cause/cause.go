package cause

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/loopcheck/loopcheck/oracle"
)

// A Cause is one fault, as far as the evidence tells faults apart.
type Cause struct {
	// Triggers is mostly one. Each change makes a new slice.
	Triggers []Trigger
	// shared holds the facts that all its witnesses have, and power is that of its first trigger.
	shared *oracle.Facts
	power  float64
	// failures holds the programs that it accounts for, and effects those of its witnesses.
	failures bitset.BitSet
	effects  Effect
}

// AnyTakenBy reports whether a run with the given facts takes one of the triggers.
func AnyTakenBy(triggers []Trigger, facts *oracle.Facts) bool {
	return slices.ContainsFunc(triggers, func(t Trigger) bool { return t.TakenBy(facts) })
}

// Suspect returns the trigger of the best supported cause among the given failures, as far
// as they are unexplained, and the first of them that takes it. It explains none of them.
func (e *Evidence) Suspect(failures []uint) (n uint, t Trigger, ok bool) {
	failures = slices.DeleteFunc(slices.Clone(failures), func(n uint) bool { return !e.Unexplained(n) })
	if len(failures) == 0 {
		return 0, nil, false
	}
	var all oracle.Facts
	for _, n := range failures {
		all.Add(e.facts[n])
	}
	first := func(t Trigger) uint {
		return failures[max(0, slices.IndexFunc(failures, func(n uint) bool { return t.TakenBy(e.facts[n]) }))]
	}
	before := e.unexplained.Clone()
	c := e.Open(first(e.likeliest(&all, &e.unexplained).Trigger))
	e.Gather(c, failures)
	e.unexplained = *before
	return first(c.Triggers[0]), c.Triggers[0], true
}

// Open returns a new cause for a failure, whose trigger the evidence picks from its facts.
func (e *Evidence) Open(n uint) *Cause {
	e.unexplained.Set(n)
	g := e.own(n)
	c := &Cause{shared: e.facts[n], power: g.power, effects: e.effects[n]}
	e.extend(c, g.Trigger)
	return c
}

// Reopen returns a cause that was found in an earlier run, given the facts and the effects of its witness.
func (e *Evidence) Reopen(triggers []Trigger, witness *oracle.Facts, effects Effect) *Cause {
	c := &Cause{Triggers: triggers, shared: witness, effects: effects}
	e.Account(c)
	c.power = power(tally{1, 0}, e.count(nil, &c.failures))
	for _, t := range triggers {
		c.power = max(c.power, power(e.count(t, &c.failures), e.count(nil, &c.failures)))
	}
	return c
}

// Account puts the unexplained failures that take a trigger of c down to it.
func (e *Evidence) Account(c *Cause) {
	for _, t := range c.Triggers {
		c.failures.InPlaceUnion(e.within(t, &e.unexplained))
	}
	e.unexplained.InPlaceDifference(&c.failures)
}

// extend gives c another trigger, in place of those that say no more on any program.
func (e *Evidence) extend(c *Cause, wider Trigger) {
	all := e.passing.Union(&c.failures)
	narrower := func(t Trigger) bool { return e.within(wider, all).IsSuperSet(e.within(t, all)) }
	c.Triggers = append([]Trigger{wider}, slices.DeleteFunc(slices.Clone(c.Triggers), narrower)...)
	e.Account(c)
}

// No evidence proves that two failures are one fault. These thresholds trade a fault that is reported
// twice against two that are reported as one, and docs/detection.md measures both.
const (
	// A wider trigger must keep keptPower of the stronger one's, and where it is new have newPower of the failure's own best.
	keptPower, newPower = 0.65, 0.33
	// It must also be taken by keptFailures of the cause's failures, or it only bridges two faults.
	keptFailures = 0.6
	// Below weakPower a failure's own trigger counts for little, unless others take it too and a shared one has not half its power.
	// A trigger is rare if at most rareShare of the passing programs take it.
	weakPower, rareShare = 0.45, 0.1
	// A cause gets up to mostTriggers narrow triggers, before it gets a weak one in their place.
	mostTriggers = 3
)

// Join makes an unexplained failure one of the likeliest cause's, if the evidence is that
// they are one fault, and widens that cause's trigger to what both share.
func (e *Evidence) Join(n uint, causes ...*Cause) *Cause {
	c, wider := e.admit(n, causes)
	if c != nil {
		e.extend(c, wider.Trigger)
	}
	return c
}

// JoinLone is like Join for a failure that has no others like it in the evidence. That is too
// little to weaken a trigger for, since a weak one hides much, so the cause may get another instead.
func (e *Evidence) JoinLone(n uint, causes ...*Cause) *Cause {
	c, wider := e.admit(n, causes)
	switch {
	case c == nil:
	case wider.power < keptPower*c.power && len(c.Triggers) < mostTriggers:
		c.Triggers = append(slices.Clip(c.Triggers), e.own(n).Trigger)
		e.Account(c)
	default:
		e.extend(c, wider.Trigger)
	}
	return c
}

// admit makes a failure a witness of the likeliest cause, if any, and returns the trigger that they share.
func (e *Evidence) admit(n uint, causes []*Cause) (likeliest *Cause, shared guess) {
	own := e.own(n)
	for _, c := range causes {
		g, ok := e.widen(c, n, own)
		if ok && (likeliest == nil || g.score > shared.score) {
			likeliest, shared = c, g
		}
	}
	if likeliest != nil {
		likeliest.shared = likeliest.shared.Shared(e.facts[n])
		likeliest.effects |= e.effects[n]
	}
	return likeliest, shared
}

// widen returns the trigger that a failure shares with a cause, if that is to be preferred to the one that it has by itself.
func (e *Evidence) widen(c *Cause, n uint, own guess) (guess, bool) {
	alike := e.unexplainedWith(c.effects | e.effects[n])
	shared, failing := c.shared.Shared(e.facts[n]), c.failures.Union(alike)
	both := e.likeliest(shared, failing)
	if e.covers(both.Trigger, c) && both.power >= keptPower*max(c.power, own.power) && e.powerBeyond(c, both.Trigger, alike) >= newPower*own.power {
		return both, true
	}
	if c.effects&e.effects[n] == 0 {
		return guess{}, false
	}
	// If little speaks for a fault of its own, it is enough to share a rare step of the trigger.
	both = e.likeliest(shared, failing, c.steps()...)
	weak := own.power < weakPower && (own.failed == 1 || 2*both.power >= own.power)
	return both, weak && e.covers(both.Trigger, c) && both.passed <= rareShare*float64(e.passing.Count())
}

func (e *Evidence) covers(wider Trigger, c *Cause) bool {
	return wider != nil && float64(e.within(wider, &c.failures).Count()) >= keptFailures*float64(c.failures.Count())
}

// powerBeyond is the power of a wider trigger in the programs that c does not cover.
func (e *Evidence) powerBeyond(c *Cause, wider Trigger, failing *bitset.BitSet) float64 {
	passed := e.within(wider, &e.passing)
	for _, t := range c.Triggers {
		passed.InPlaceDifference(e.within(t, &e.passing))
	}
	return power(tally{e.count(wider, failing).failed, float64(passed.Count())}, e.count(nil, failing))
}

func (c *Cause) steps() (steps []oracle.Op) {
	for _, fact := range slices.Concat(c.Triggers...) {
		steps = append(steps, fact.Op)
	}
	return steps
}

// Gather joins to c all that it can of the given failures.
func (e *Evidence) Gather(c *Cause, failures []uint) {
	var apart []Trigger
	for i := 0; i < len(failures); i++ {
		n := failures[i]
		if !e.Unexplained(n) || AnyTakenBy(apart, e.facts[n]) {
			continue
		}
		if e.Join(n, c) == nil {
			apart = append(apart, e.own(n).Trigger)
		}
	}
}
