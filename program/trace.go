package program

import "strings"

// A Trace is what one run of a program left behind.
type Trace struct {
	// Lines is what the program printed.
	Lines []string
	// Stamps holds, for each line, the milliseconds since just before the program
	// began, on the clock that the program sees. It is nil without such a clock.
	Stamps []float64
	// End says how the run ended, and Detail gives the engine's own words for it.
	End    Ending
	Detail string
	// Status is the exit status of a program that had a process to itself, and 1 if a Go
	// function returned an error. Such a run is Idle, since an uncaught error ends this
	// way too: only the oracle can tell whether the program accounts for the status.
	Status int
	// Crowded says that other programs had timers in the same event loop.
	Crowded bool
}

// An Ending is the way a run came to its end.
type Ending uint8

// The endings. All but Idle are faults of the engine.
const (
	Idle    Ending = iota // nothing was left to run
	Crashed               // the engine panicked or its process died
	Hung                  // the engine never became idle
	Flooded               // the engine printed more than MaxLines lines
)

// MaxLines is the most that one program may print.
const MaxLines = 100_000

// Print records the text of one console call, which may span lines.
func (t *Trace) Print(text string, stamp float64) {
	for line := range strings.SplitSeq(text, "\n") {
		t.Lines = append(t.Lines, line)
		t.Stamps = append(t.Stamps, stamp)
	}
}
