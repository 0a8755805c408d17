package program

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Deviations is a set of named departures from the standards that some engine
// is known to make. The oracle has one switch for each.
type Deviations uint64

// The single deviations. docs/deviations.md describes each.
const (
	TryWraps Deviations = 1 << iota
	SyncIteratorLeftOpen
	FromAsyncLateRejection
	FromAsyncCloseFails
	ClosesAfterThrow
	RejectedReturnResumes
	NoClamp
	EarlyClamp
	DepthInMicrotasks
	IntervalOnGrid
	IntervalFromStart
	ObserversByCreation
	LateObserverMicrotask
	ErrorBeforeMicrotasks
	PortsUnordered
	NullBodyTask
	AbortRejectsRead
	CaptureNotFirst
	AbortRemovesTwin
	UnusedThenDropped
	TimersPhaseRepeats
	ModuleInPollPhase
	ImmediateBeforeDrain

	// AllDeviations holds every deviation.
	AllDeviations Deviations = 1<<iota - 1
)

// Sets of deviations that several engines share.
const (
	// Lagging is the two recent changes to ECMA-262 that any engine may lack.
	Lagging = TryWraps | SyncIteratorLeftOpen
	// V8 is what Chrome, Node and Deno have from their engine.
	V8 = Lagging | FromAsyncLateRejection | FromAsyncCloseFails | ClosesAfterThrow | RejectedReturnResumes
	// NodeVersions is what only some versions of Node do. Where no version is given, all of it is legal.
	NodeVersions = TimersPhaseRepeats | ModuleInPollPhase | ImmediateBeforeDrain
	// UnknownEngine is what an engine is allowed when nothing is known of it.
	UnknownEngine = Lagging | NoClamp | NodeVersions
)

// deviationNames is in the order of the constants.
var deviationNames = []string{
	"try-wraps", "sync-iterator-left-open", "from-async-late-rejection", "from-async-close-fails",
	"closes-after-throw", "rejected-return-resumes",
	"no-clamp", "early-clamp", "depth-in-microtasks", "interval-on-grid", "interval-from-start",
	"observers-by-creation", "late-observer-microtask", "error-before-microtasks", "ports-unordered", "null-body-task",
	"abort-rejects-read", "capture-not-first", "abort-removes-twin", "unused-then-dropped",
	"timers-phase-repeats", "module-in-poll-phase", "immediate-before-drain",
}

// Each yields the single deviations in d.
func (d Deviations) Each() iter.Seq[Deviations] { return members(d) }

// String lists the names in d with commas.
func (d Deviations) String() string {
	var names []string
	for deviation := range d.Each() {
		names = append(names, deviationNames[bits.TrailingZeros64(uint64(deviation))])
	}
	return strings.Join(names, ",")
}

// MarshalText writes d as String does.
func (d Deviations) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Deviations) UnmarshalText(text []byte) error {
	*d = 0
	for _, name := range splitList(text) {
		i := slices.Index(deviationNames, name)
		if i < 0 {
			return fmt.Errorf("unknown deviation %q", name)
		}
		*d |= 1 << i
	}
	return nil
}
