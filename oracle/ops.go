package oracle

import (
	"iter"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// An Op is one kind of step that the oracle takes, such as adopting a promise.
// The later an Op, the more particular it is.
type Op = step.Op

// Ops is a set of Op.
type Ops = step.Set

// EveryOp yields each Op, in order.
func EveryOp() iter.Seq[Op] { return step.Every() }
