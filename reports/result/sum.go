package result

import (
	"maps"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// Sum returns what one run would have counted, given parts that share no program.
// Seconds add up too, so a speed is that of one machine.
func Sum(name string, parts []Engine) Engine {
	sum := Engine{Name: name, Excused: true, ByFeature: map[program.Features]Counts{}, Deviations: map[program.Deviations]int{}}
	versions := map[string]bool{}
	for _, e := range parts {
		versions[e.Version], sum.Host = true, e.Host
		sum.Seconds += e.Seconds
		sum.Features |= e.Features
		sum.Unsupported |= e.Unsupported
		sum.Counts = sum.Plus(e.Counts)
		for feature, counts := range e.ByFeature {
			sum.ByFeature[feature] = sum.ByFeature[feature].Plus(counts)
		}
		for deviation, programs := range e.Deviations {
			sum.Deviations[deviation] += programs
		}
		sum.Coverage = sum.Coverage.Plus(e.Coverage)
		sum.Puzzles = max(sum.Puzzles, e.Puzzles) // each part replays the same ones
		sum.Restarts += e.Restarts
		sum.Unexamined += e.Unexamined
		sum.Hidden = max(sum.Hidden, e.Hidden)
		sum.Unfinished += e.Unfinished
		sum.Unreplayed = max(sum.Unreplayed, e.Unreplayed)
		sum.Excused = sum.Excused && e.Excused
		sum.addSupport(e)
		sum.Untimed = sum.Untimed || e.Untimed
		sum.Findings = append(sum.Findings, e.Findings...)
		sum.Passed = append(sum.Passed, e.Passed...)
	}
	sum.Version = strings.Join(slices.Sorted(maps.Keys(versions)), ", ")
	sum.Unsupported &^= sum.Features
	sum.Findings = join(sum.Findings)
	slices.Sort(sum.Passed)
	sum.Passed = slices.DeleteFunc(slices.Compact(sum.Passed), sum.Shows)
	return sum
}

// Shows reports whether a finding of the engine, or a variant of one, has the given ID.
func (e Engine) Shows(id string) bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Includes(id) })
}
