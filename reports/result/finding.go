package result

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// A Finding is one cause of violations, with the smallest program that shows it.
type Finding struct {
	Rule string `json:"rule"`
	// Operation is the most particular step that the fault needs, or the name of a deviation.
	Operation string `json:"operation"`
	// Feature is the single feature that the operation belongs to.
	Feature program.Features `json:"feature"`
	// Summary says what went wrong, Statement gives the rule, and Link leads to its source.
	Summary   string `json:"summary"`
	Statement string `json:"statement"`
	Link      string `json:"link"`

	Source   string   `json:"source"`
	Observed []string `json:"observed"`
	Expected []string `json:"expected"`
	// Legal counts the first lines of Observed that are legal, and Allowed lists what may follow them.
	Legal   int      `json:"legal"`
	Allowed []string `json:"allowed"`
	// Detail is the engine's own words for a crash.
	Detail string `json:"detail,omitempty"`

	// Programs counts the violating programs that were put down to this cause.
	Programs int `json:"programs"`
	// Repeats of Tries further runs showed it. Fewer than all is a race.
	Repeats int `json:"repeats"`
	Tries   int `json:"tries"`
	// Standalone says that it also showed as a plain script in a fresh engine.
	Standalone bool   `json:"standalone"`
	Command    string `json:"command"`
	// Known says that the project has accepted it.
	Known bool `json:"known,omitempty"`

	// Steps holds the steps that the fault needs, and Shift how many ticks late
	// (or if negative, early) it makes things, where that could be measured.
	Steps []string `json:"steps"`
	Shift int      `json:"shift,omitempty"`
	// Racing says that a change of order alone could make the program print other values.
	Racing bool `json:"racing,omitempty"`
	// Variants are findings under other names that this cause accounts for.
	Variants []Finding `json:"variants,omitempty"`
}

// ID names the cause, the same way under any seed.
func (f Finding) ID() string { return f.Rule + "/" + f.Operation }

// Race reports whether the finding shows only in some runs.
func (f Finding) Race() bool { return f.Repeats < f.Tries }

// Lines counts the lines of the program.
func (f Finding) Lines() int { return strings.Count(f.Source, "\n") }

// Includes reports whether f or one of its variants has the given ID.
func (f Finding) Includes(id string) bool {
	return f.ID() == id || slices.ContainsFunc(f.Variants, func(variant Finding) bool { return variant.ID() == id })
}
