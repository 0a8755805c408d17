package triage

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A Board is what an Examiner has found so far. It is never changed, so any goroutine may
// read it, and a case has the same place on every later one.
type Board struct {
	Cases []Case
	// Passed holds the IDs of the stored findings whose replay passed.
	Passed []string
	// Unreplayed counts the stored findings that got no verdict.
	Unreplayed int
	// Hidden is the share of generated programs that take any trigger.
	Hidden float64
}

// A Case is a finding, with what tells the failures that it explains.
type Case struct {
	Finding result.Finding
	// Dormant says that it is accepted, but that its witness has not been seen to fail in this run.
	Dormant bool

	triggers  []cause.Trigger
	departure program.Deviations
	crashes   bool
	// sources holds the programs that are its own, whatever they take.
	sources map[string]bool
}

// None is the place of no case.
const None = -1

// Explain returns the place of the case that accounts for a failure, or None.
func (b Board) Explain(f *trial.Failure) int {
	own := slices.IndexFunc(b.Cases, func(c Case) bool { return c.sources[f.Script.Source] })
	if own != None {
		return own
	}
	return slices.IndexFunc(b.Cases, func(c Case) bool { return c.explains(f) })
}

// explains lets any fault lead to a hang, as a lost clearInterval does, but not to a crash.
func (c Case) explains(f *trial.Failure) bool {
	if c.departure != 0 {
		return c.departure&^f.Departure == 0
	}
	return (c.crashes || !crashed(f)) && cause.AnyTakenBy(c.triggers, f.Facts)
}

func crashed(f *trial.Failure) bool { return f.Trace.End == program.Crashed }

// Steers reports whether there is any trigger to steer round.
func (b Board) Steers() bool {
	return slices.ContainsFunc(b.Cases, func(c Case) bool { return len(c.triggers) > 0 })
}

// Triggered reports whether a run with the given facts takes a trigger. If not, it must conform.
func (b Board) Triggered(facts *oracle.Facts) bool {
	return slices.ContainsFunc(b.Cases, func(c Case) bool { return cause.AnyTakenBy(c.triggers, facts) })
}

// HasNews reports whether any finding is not known.
func (b Board) HasNews() bool {
	return slices.ContainsFunc(b.Cases, func(c Case) bool { return !c.Finding.Known })
}
