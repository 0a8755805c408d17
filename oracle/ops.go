package oracle

import (
	"iter"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// An Op is one kind of step that the oracle takes, such as adopting a promise.
// The later an Op, the more particular it is.
type Op = step.Op

// Ops is a set of Op.
type Ops = step.Set

// EveryOp yields each Op, in order.
func EveryOp() iter.Seq[Op] { return step.Every() }

// Telling returns those of the ops that say something about a program: all but
// the ones that any program with a promise takes.
func Telling(ops Ops) Ops {
	for op := range step.Executor {
		ops.Remove(op)
	}
	return ops
}

// Racing reports whether the values that a program prints, or the callbacks that it
// runs, may change with the order alone, through one of the given ops.
func Racing(ops Ops) bool {
	return slices.ContainsFunc([]Op{step.Race, step.Any, step.All, step.ResolveAgain, step.ClearTimer, step.ClearImmediate}, ops.Has)
}
