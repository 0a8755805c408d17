package result

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// Missing is a method, a global or a piece of syntax that an engine lacks.
type Missing struct {
	Name    program.Need     `json:"name"`
	Feature program.Features `json:"feature"`
	// Programs counts those that were skipped for it.
	Programs int `json:"programs"`
}

// A Supply is a feature, or a part of one, whose behaviour was the harness's and not the engine's.
type Supply struct {
	Feature program.Features `json:"feature"`
	// Part is a phrase such as "clearing", and empty for the whole feature.
	Part string `json:"part,omitempty"`
}

// WhollySupplied returns the features that were all the harness's.
func (e Engine) WhollySupplied() (features program.Features) {
	for _, supply := range e.Supplied {
		if supply.Part == "" {
			features |= supply.Feature
		}
	}
	return features
}

// Judged counts the programs that got a verdict.
func (c Counts) Judged() int { return c.Programs - c.Undecided }

// Inconclusive says why the lack of a finding would be no pass, and is empty if it would be one.
func (e Engine) Inconclusive() string {
	switch {
	case e.Excused:
		return ""
	case e.Error != "":
		return e.Error
	case len(e.Untested) > 0:
		return strings.Join(e.UntestedReasons(), "\n")
	case e.Programs == 0 && e.Skipped > 0:
		return fmt.Sprintf("no program was judged on %s: each needed something that it lacks", e.Name)
	case e.Programs == 0:
		return fmt.Sprintf("time ran out before any program was judged on %s: give a longer --duration", e.Name)
	case e.Undecided > e.Judged():
		return fmt.Sprintf("%d of %d programs on %s were undecided", e.Undecided, e.Programs, e.Name)
	}
	return ""
}

// UntestedReasons returns a sentence for each file that could not be tested.
func (e Engine) UntestedReasons() []string { return slices.Sorted(maps.Values(e.Untested)) }

// addSupport adds what a part says of the engine's gaps and of its setup.
func (e *Engine) addSupport(part Engine) {
	for _, missing := range part.Missing {
		i := slices.IndexFunc(e.Missing, func(m Missing) bool { return m.Name == missing.Name })
		if i < 0 {
			e.Missing = append(e.Missing, missing)
		} else {
			e.Missing[i].Programs += missing.Programs
		}
	}
	for _, supply := range part.Supplied {
		if !slices.Contains(e.Supplied, supply) {
			e.Supplied = append(e.Supplied, supply)
		}
	}
	if part.Replaced != nil {
		e.Replaced = append(append([]string{}, e.Replaced...), part.Replaced...)
		slices.Sort(e.Replaced)
		e.Replaced = slices.Compact(e.Replaced)
	}
	if e.Untested == nil {
		e.Untested = map[string]string{}
	}
	maps.Copy(e.Untested, part.Untested)
	e.Skipped += part.Skipped
}
