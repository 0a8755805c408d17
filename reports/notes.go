package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/reports/result"
)

// maxMissed is the most steps that a note names. Any short run misses more.
const maxMissed = 12

// notes says what the tables leave out about an engine.
func notes(e result.Engine, hasMatrix bool) (notes []string) {
	if e.Unsupported != 0 && !hasMatrix {
		notes = append(notes, "unsupported: "+strings.ReplaceAll(e.Unsupported.String(), ",", ", "))
	}
	for _, d := range slices.Sorted(maps.Keys(e.Deviations)) {
		notes = append(notes, fmt.Sprintf("deviation %v in %s. %s", d, plural(e.Deviations[d], "program"), oracle.Describe(d).Summary))
	}
	for _, f := range e.Findings {
		notes = append(notes, findingNote(f))
	}
	if e.Hidden > 0 {
		notes = append(notes, fmt.Sprintf("these faults hide %s of the search: a program that takes a trigger says nothing of other faults", percent(e.Hidden)))
	}
	notes = append(notes, caveats(e)...)
	if c := coverageOf(e); c.Pairs > 0 {
		note := fmt.Sprintf("covered %d of the oracle's %d steps and %d of %d pairs", c.Reached, c.Steps, c.Met, c.Pairs)
		if c.Missed != "" && c.Steps-c.Reached <= maxMissed {
			note += "; never reached: " + c.Missed
		}
		notes = append(notes, note)
	}
	return notes
}

func findingNote(f result.Finding) string {
	note := fmt.Sprintf("finding %s in %s", f.ID(), plural(f.Programs, "program"))
	if f.Known {
		note = "known " + note
	}
	if f.Hides > 0 {
		note += ", hiding " + percent(f.Hides)
	}
	return note
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// caveats says what a run on an engine could not check.
func caveats(e result.Engine) (caveats []string) {
	add := func(applies bool, caveat string) {
		if applies {
			caveats = append(caveats, caveat)
		}
	}
	add(e.Programs == 0 && len(e.Untested) == 0, "no generated program was run")
	add(e.Excused && e.Error != "", e.Error)
	caveats = append(caveats, e.UntestedReasons()...)
	for _, missing := range e.Missing {
		add(missing.Programs == 0, fmt.Sprintf("lacks %s, which went untested", missing.Name))
		add(missing.Programs > 0, fmt.Sprintf("lacks %s, which went untested: skipped %s for it", missing.Name, plural(missing.Programs, "program")))
	}
	add(len(e.Supplied) > 0, "supplied by the harness, and so no pass for the engine: "+supplies(e.Supplied))
	add(len(e.Replaced) > 0, "the prelude replaced "+strings.Join(e.Replaced, ", "))
	add(e.Replaced != nil && len(e.Replaced) == 0, "the prelude replaced no globals, so the engine's own were tested")
	add(e.Untimed, "gave no clock, so early timers were not checked")
	add(e.Restarts > 0, plural(e.Restarts, "restart")+" after a failure that no single program repeated")
	add(e.Undecided > 0, plural(e.Undecided, "program")+" could not be judged, which is no pass")
	add(e.Unfinished > 0, "time ran out with "+plural(e.Unfinished, "program")+" still running, so a longer run may find a hang")
	add(e.Unreplayed > 0, plural(e.Unreplayed, "stored finding")+" not replayed, for lack of time or because the engine or the oracle cannot run it")
	add(e.Unexamined > 0, "time ran out with "+plural(e.Unexamined, "violation")+" not examined, so a longer run may find more")
	return caveats
}

func supplies(list []result.Supply) string {
	names := make([]string, len(list))
	for i, supply := range list {
		names[i] = supply.Feature.String()
		if supply.Part != "" {
			names[i] += " (" + supply.Part + ")"
		}
	}
	return strings.Join(names, ", ")
}

// A coverage is the figures of a result.Coverage.
type coverage struct {
	Reached, Steps, Met, Pairs int
	Missed                     string
}

func coverageOf(e result.Engine) coverage {
	missed := e.Coverage.Missed()
	met, pairs := e.Coverage.Pairs()
	return coverage{len(e.Coverage.Steps) - len(missed), len(e.Coverage.Steps), met, pairs, strings.Join(missed, ", ")}
}
