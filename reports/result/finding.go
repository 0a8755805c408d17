package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// A Finding is one cause of violations, with the smallest program that shows it.
type Finding struct {
	// Name is empty in results of format 1. ID is not.
	Name string `json:"id"`
	// When says in a sentence when the fault shows. Triggers says it exactly: a program must do all that one of them lists.
	When     string   `json:"when,omitempty"`
	Triggers []string `json:"triggers,omitempty"`
	// Hides is the share of generated programs that take a trigger, and so say nothing of other faults.
	Hides float64 `json:"hides,omitempty"`
	// Setup names the conditions under which it was found.
	Setup string `json:"setup,omitempty"`

	// Rule is the one that Source breaks.
	Rule string `json:"rule"`
	// Operation is the trigger's first step, or the name of a deviation.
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
	// Formerly holds the IDs under which the project had accepted it, in entries without a record.
	Formerly []string `json:"formerly,omitempty"`
	// Changes is the ID of an accepted finding, if this one is that a program that it pinned goes wrong in a new way.
	Changes string `json:"changes,omitempty"`
	// Pins is for the file of known findings, and is set only in a run that is to update one.
	Pins Pins `json:"-"`

	// Steps holds the steps of the triggers, and Shift how many ticks late (or if
	// negative, early) the fault makes things, where that could be measured.
	Steps []string `json:"steps"`
	Shift int      `json:"shift,omitempty"`
	// Only results of format 1 have these. Variants are findings under other names that were put down to this one.
	Racing   bool      `json:"racing,omitempty"`
	Variants []Finding `json:"variants,omitempty"`
}

// Pins maps the digest of a program to the digest of what it prints.
type Pins map[string]string

// ID names the cause, the same way under any seed.
func (f Finding) ID() string { return cmp.Or(f.Name, f.Rule+"/"+f.Operation) }

// Race reports whether the finding shows only in some runs.
func (f Finding) Race() bool { return f.Repeats < f.Tries }

// Lines counts the lines of the program.
func (f Finding) Lines() int { return strings.Count(f.Source, "\n") }

// Includes reports whether f or one of its variants has the given ID.
func (f Finding) Includes(id string) bool {
	return f.ID() == id || slices.ContainsFunc(f.Variants, func(variant Finding) bool { return variant.ID() == id })
}
