package cause

import (
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/loopcheck/loopcheck/oracle"
)

// A tally counts programs.
type tally struct{ failed, passed float64 }

func (e *Evidence) count(t Trigger, failing *bitset.BitSet) tally {
	return tally{float64(e.within(t, failing).Count()), float64(e.within(t, &e.passing).Count())}
}

const (
	// doubt is how many passes any trigger is charged, so that one that few programs take is not trusted.
	doubt = 4
	// trust is how many programs the overall rate of failure counts as, beside the rate outside a trigger.
	trust = 200
	// discount is the share of its power that a trigger keeps for each thing that it asks for.
	discount = 0.78
	// A trigger has at most mostFacts, and grows from one of the beamWidth best shorter ones.
	mostFacts, beamWidth = 2, 3
)

// power estimates the chance that taking a trigger makes a program fail that would else
// have passed, from the programs that take it and all of them.
func power(inside, all tally) float64 {
	overall := all.failed / (all.failed + all.passed + 1)
	failed, passed := all.failed-inside.failed, all.passed-inside.passed
	without := (failed + trust*overall) / (failed + passed + trust)
	with := inside.failed / (inside.failed + inside.passed + doubt)
	return (with - without) / (1 - without)
}

// A guess is a trigger with the evidence for it.
type guess struct {
	Trigger
	tally
	power, score float64
}

// likeliest returns the trigger, made of the given facts, that best sets the failing programs apart.
// Its first fact is about one of the leading steps, if any are given.
func (e *Evidence) likeliest(among *oracle.Facts, failing *bitset.BitSet, leading ...oracle.Op) guess {
	facts, all := slices.Collect(among.Each()), e.count(nil, failing)
	options := slices.DeleteFunc(slices.Clone(facts), func(f oracle.Fact) bool { return leading != nil && !slices.Contains(leading, f.Op) })
	best, beam := guess{score: math.Inf(-1)}, []guess{{tally: all}}
	for range mostFacts {
		var longer []guess
		for _, short := range beam {
			failed, passed := e.within(short.Trigger, failing), e.within(short.Trigger, &e.passing)
			for _, fact := range options {
				takers := e.takers(fact)
				inside := tally{float64(failed.IntersectionCardinality(takers)), float64(passed.IntersectionCardinality(takers))}
				if inside.failed > 0 && (inside != short.tally || short.Trigger == nil) {
					longer = rank(longer, weigh(append(slices.Clip(short.Trigger), fact), inside, all))
				}
			}
		}
		beam, options = longer, facts
		if len(beam) > 0 && beam[0].score > best.score {
			best = beam[0]
		}
	}
	return best
}

func weigh(t Trigger, inside, all tally) guess {
	g := guess{Trigger: t, tally: inside, power: power(inside, all)}
	g.score = g.power - math.Abs(g.power)*(1-math.Pow(discount, float64(t.terms())))
	return g
}

// rank puts g in its place among the best guesses. Of two that the evidence cannot tell apart, the plainer goes first.
func rank(best []guess, g guess) []guess {
	at := slices.IndexFunc(best, func(other guess) bool {
		return g.score > other.score || g.score == other.score && g.plainerThan(other.Trigger)
	})
	if at < 0 {
		at = len(best)
	}
	if at == beamWidth {
		return best
	}
	return slices.Insert(best[:min(len(best), beamWidth-1)], at, g)
}
