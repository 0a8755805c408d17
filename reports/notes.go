package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/reports/result"
)

// notes says what the tables leave out about an engine.
func notes(e result.Engine, hasMatrix bool) (notes []string) {
	if e.Unsupported != 0 && !hasMatrix {
		notes = append(notes, "unsupported: "+strings.ReplaceAll(e.Unsupported.String(), ",", ", "))
	}
	for _, d := range slices.Sorted(maps.Keys(e.Deviations)) {
		notes = append(notes, fmt.Sprintf("deviation %v in %s. %s", d, plural(e.Deviations[d], "program"), oracle.Describe(d).Summary))
	}
	for _, f := range e.Findings {
		if f.Known {
			notes = append(notes, fmt.Sprintf("known finding %s in %s", f.ID(), plural(f.Programs, "program")))
		}
	}
	notes = append(notes, caveats(e)...)
	if met, pairs := e.Coverage.Pairs(); pairs > 0 {
		missed, never := e.Coverage.Missed(), ""
		if len(missed) > 0 && len(missed) <= 12 {
			never = "; never reached: " + strings.Join(missed, ", ")
		}
		notes = append(notes, fmt.Sprintf("covered %d of the oracle's %d steps and %d of %d pairs%s",
			len(e.Coverage.Steps)-len(missed), len(e.Coverage.Steps), met, pairs, never))
	}
	return notes
}

// caveats says what a run on an engine could not check.
func caveats(e result.Engine) (caveats []string) {
	add := func(applies bool, caveat string) {
		if applies {
			caveats = append(caveats, caveat)
		}
	}
	add(e.Untimed, "gave no clock, so early timers were not checked")
	add(e.Restarts > 0, plural(e.Restarts, "restart")+" after a failure that no single program repeated")
	add(e.Undecided > 0, plural(e.Undecided, "program")+" could not be judged, which is no pass")
	add(e.Unexamined > 0, "time ran out with "+plural(e.Unexamined, "violation")+" not examined, so a longer run may find more")
	return caveats
}
