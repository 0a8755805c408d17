package js

import "github.com/loopcheck/loopcheck/program"

// A program is known never to end only if it comes back to where it was with nothing
// changed that it could read. Anything else that goes on and on is merely too long.

// proofWork is the work after which a run is watched for that. By then it has printed enough to show.
const proofWork = 100_000

// EndlessLoop is the panic of a run in a loop whose last round changed nothing.
type EndlessLoop struct{}

// Changes returns a count that grows whenever the program may have changed something
// that it can read. Printing is no such change, and nor is scheduling a callback.
func (m *Machine) Changes() int { return m.writes + m.opaque }

// Watched reports whether the run has gone on for long enough to ask if it ever ends.
func (m *Machine) Watched() bool { return m.Work > proofWork }

// endRound follows each round of a loop that goes on, given the Changes before it.
func (m *Machine) endRound(at program.Pos, changes int) {
	if m.Watched() && m.Changes() == changes {
		m.At = at
		panic(EndlessLoop{})
	}
}

// writeOnly reports whether a program can learn nothing from calling f. A timer's id is a counter, if it is used.
func (f *native) writeOnly(unused bool) bool {
	switch f.name {
	case "log", "info", "warn", "error", "debug", "queueMicrotask", "nextTick", "setImmediate", "resolve", "then":
		return true
	default:
		return f.name == "setTimeout" && unused
	}
}

// IgnoresArguments reports whether f is a function of the program's that cannot see what it is passed.
func (m *Machine) IgnoresArguments(f Value) bool {
	c, ok := SlotOf[*closure](f)
	return ok && len(c.code.Params) == 0 && !m.usesArguments(c.code)
}

// InFunction reports whether a function of the program's is running.
func (m *Machine) InFunction() bool { return m.running != nil && m.running.callee != nil }
