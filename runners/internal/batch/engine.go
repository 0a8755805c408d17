// Package batch makes a runner out of an engine. It transforms a batch, deals it
// out in chunks, and pins a chunk's failure on the script that causes it.
package batch

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// An Engine is the part of a runner that differs between engines. Its methods are
// called concurrently, and get sources that are already transformed.
type Engine interface {
	// Lane says how the script may be run beside others. It is not asked about one
	// that is never bundled.
	Lane(runners.Script) Lane
	// Run returns a trace for each script of the chunk, or a Failure of them all.
	Run(context.Context, Chunk) ([]program.Trace, error)
	// Replay runs a plain script in a fresh realm. The engine's fault is in the trace.
	Replay(context.Context, runners.Script) (program.Trace, error)
	// Survey runs the Empty script, with a line for each builtin that the prelude replaced.
	Survey(context.Context) (program.Trace, error)
	// Close is called once, when no other call is under way.
	Close() error
}

// A Lane is a way to run scripts. Those with equal lanes may share a chunk.
type Lane struct {
	// Size is the most scripts in one chunk. With zero, each is replayed instead.
	Size int
	// Width is the most chunks to run at once, where realms are kept in a pool.
	Width int
	// Together runs them side by side, and not each after the last is idle.
	Together bool
	// Virtual runs them on a virtual clock.
	Virtual bool
	// Patching keeps scripts that patch builtins apart. Even when it is undone, a
	// patch turns off fast paths of the engine, and so hides their faults.
	Patching bool
	// DenyLocation refuses them the geolocation permission.
	DenyLocation bool
}

// A Chunk is some scripts of one lane, for one realm to run.
type Chunk struct {
	Lane    Lane
	Scripts []runners.Script
	// Bundle is JavaScript that calls Define(id, enclose) for each of IDs, and maybe
	// for others. enclose(console, alert) returns that script as a function.
	Bundle string
	IDs    []int
}

// A Failure is an engine's fault that is not yet pinned on a script. It ends as
// Idle when the engine stopped for a reason of the script's, like a syntax error.
type Failure struct {
	End    program.Ending
	Detail string
}

// Error returns the engine's own words.
func (f Failure) Error() string { return f.Detail }

// How long an engine may make no progress. A chunk that is given up on is only run
// again, but a replay is a verdict.
const (
	ChunkPatience  = 5 * time.Second
	ReplayPatience = 10 * time.Second
)

// Patience returns how long to wait for the script, given how long is usual.
func Patience(script runners.Script, usual time.Duration) time.Duration {
	if script.Hasty {
		usual = max(usual/8, time.Second)
	}
	return usual + script.Waits
}

// MostLines returns how many lines the script may print before that is a flood.
func MostLines(script runners.Script) int {
	if script.Hasty {
		return program.MaxLines / 8
	}
	return program.MaxLines
}

// Excused reports whether the nth wait for a timer earns a replay more patience. Short
// waits stop counting at some point, or an interval that never ends would never be hung.
func Excused(n int, wait time.Duration) bool { return n <= 2000 || wait >= 100*time.Millisecond }

// The failures that a runner finds by itself.
var (
	Hang  = Failure{program.Hung, "the engine never became idle"}
	Flood = Failure{program.Flooded, "the program printed too many lines"}
)

// Cores returns the number of cores that runners.Options.Jobs stands for.
func Cores(jobs int) int { return cmp.Or(max(jobs, 0), runtime.GOMAXPROCS(0)) }
