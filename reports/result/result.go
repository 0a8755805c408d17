// Package result is the model of what a campaign found. Every report is made from
// it, and it is what --json prints.
package result

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/program"
)

// Format is the version of the JSON form that is written. Every earlier one is read.
const Format = 2

// A Run is one campaign, or one shard of it, on one or more engines.
type Run struct {
	Format  int       `json:"format"`
	Seed    uint64    `json:"seed"`
	Shard   Shard     `json:"shard,omitzero"`
	Started time.Time `json:"started"`
	// Options holds the flags that change which programs are run, or how.
	Options string `json:"options,omitempty"`
	// Partial says that the run was interrupted, or is still going.
	Partial bool     `json:"partial,omitempty"`
	Engines []Engine `json:"engines"`
	// Unstarted has a sentence for each engine that nobody named, and that did not start.
	Unstarted []string `json:"unstarted,omitempty"`
}

// ID tells one run from another, wherever its results are copied to.
func (r Run) ID() string {
	identity := fmt.Sprint(r.Started.UnixNano(), r.Seed, r.Shard, r.Options)
	for _, e := range r.Engines {
		identity += "\n" + e.Name + " " + e.Version
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(identity)))
}

// A Shard is part Index, from 1, of Count. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// MarshalText writes I/N.
func (s Shard) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d/%d", s.Index, s.Count), nil }

// UnmarshalText reads I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	var rest string
	if n, _ := fmt.Sscanf(string(text), "%d/%d%s", &s.Index, &s.Count, &rest); n != 2 || s.Index < 1 || s.Index > s.Count {
		return fmt.Errorf("%q is no shard: write I/N, with I from 1 to N", text)
	}
	return nil
}

// An Engine is the outcome on one engine.
type Engine struct {
	Name    string       `json:"name"`
	Version string       `json:"version"`
	Host    program.Host `json:"host"`
	Seconds float64      `json:"seconds"`
	// Features were tested, and Unsupported were asked for but are missing from the engine.
	Features    program.Features `json:"features"`
	Unsupported program.Features `json:"unsupported"`
	// Missing is what the engine lacks within those features, and Skipped counts the programs that needed any of it.
	Missing []Missing `json:"missing,omitempty"`
	Skipped int       `json:"skipped,omitempty"`
	// Untested says, for each of a user's files that could not be tested, why not.
	Untested map[string]string `json:"untested,omitempty"`
	// Supplied is what the harness stood in for.
	Supplied []Supply `json:"supplied,omitempty"`
	// Replaced names the globals that the prelude replaced. It is nil without a prelude.
	Replaced []string `json:"replaced,omitzero"`
	// Error says why the campaign could not test what it was asked to.
	Error string `json:"error,omitempty"`
	// Excused says that no verdict was due: the shard had no programs, or nobody named the engine.
	Excused bool `json:"excused,omitempty"`
	// Counts covers generated programs, or a user's files, but no puzzles or replays.
	Counts
	// ByFeature counts the programs that use each single feature.
	ByFeature map[program.Features]Counts `json:"byFeature,omitzero"`
	// Deviations counts the programs that needed each single deviation.
	Deviations map[program.Deviations]int `json:"deviations,omitzero"`
	Coverage   Coverage                   `json:"coverage,omitzero"`
	Puzzles    int                        `json:"puzzles"`
	// Restarts counts crashes and hangs that no single program repeated.
	Restarts int `json:"restarts"`
	// Unexamined counts violations that no finding explains, and that there was no time to shrink.
	Unexamined int `json:"unexamined,omitempty"`
	// Unfinished counts the programs that were still running when the time was up.
	Unfinished int `json:"unfinished,omitempty"`
	// Unreplayed counts the known and earlier findings that were not replayed.
	Unreplayed int `json:"unreplayed,omitempty"`
	// Untimed says that the engine gave no clock, so early timers went unchecked.
	Untimed  bool      `json:"untimed,omitempty"`
	Findings []Finding `json:"findings"`
	// Hidden is the share of generated programs that take the trigger of any finding.
	Hidden float64 `json:"hidden,omitempty"`
	// Passed holds the IDs of earlier or known findings whose replay now passes.
	Passed []string `json:"passed,omitempty"`
}

// Counts are the verdicts on a number of programs.
type Counts struct {
	Programs   int `json:"programs"`
	Conforming int `json:"conforming"`
	Deviating  int `json:"deviating"`
	Violating  int `json:"violating"`
	Undecided  int `json:"undecided"`
}

// Plus returns the sum of two Counts.
func (c Counts) Plus(d Counts) Counts {
	return Counts{c.Programs + d.Programs, c.Conforming + d.Conforming, c.Deviating + d.Deviating,
		c.Violating + d.Violating, c.Undecided + d.Undecided}
}

// Failed reports whether any engine has a finding that is not known.
func (r Run) Failed() bool { return slices.ContainsFunc(r.Engines, Engine.Failed) }

// Failed reports whether the engine has a finding that is not known.
func (e Engine) Failed() bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return !f.Known })
}
