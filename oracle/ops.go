package oracle

import (
	"iter"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// An Op is one kind of step that the oracle takes, such as adopting a promise.
type Op = step.Op

// Ops is a set of Op.
type Ops = step.Set

// PutsOffDrain reports whether a run with these ops drained Node's queues late, because of an exception.
func PutsOffDrain(ops Ops) bool { return ops.Has(step.SkippedDrain) }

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
