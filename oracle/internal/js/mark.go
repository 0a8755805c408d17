package js

import (
	"math"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// Mark takes a quiet step, or says more of a step that is noted. It costs next to
// nothing unless the run's facts are wanted.
func (m *Machine) Mark(op step.Op, traits step.Traits) {
	if m.Marker != nil {
		m.Marker(op, traits)
	}
}

// MarkOn is Mark for a step that acts on v.
func (m *Machine) MarkOn(op step.Op, v Value) {
	if m.Marker != nil {
		m.Marker(op, m.traitsOf(v))
	}
}

// traitsOf runs no getter, so a then that is one counts as a thenable's.
func (m *Machine) traitsOf(v Value) step.Traits {
	switch v := v.(type) {
	case nil:
		return step.OfPrimitive | step.OfUndefined
	case String:
		return step.OfPrimitive | step.OfString
	case Number:
		return step.OfPrimitive | traitsOfNumber(float64(v))
	case *Object:
		return step.OfObject | m.traitsOfObject(v)
	}
	return step.OfPrimitive
}

func traitsOfNumber(n float64) step.Traits {
	switch {
	case n < 0:
		return step.OfNegative
	case n > math.MaxInt32:
		return step.OfHuge
	case n > math.Trunc(n):
		return step.OfFraction
	}
	return 0
}

func (m *Machine) traitsOfObject(o *Object) (traits step.Traits) {
	if p, ok := o.Slot.(*Promise); ok {
		if patched := !m.promiseProto.intrinsic; patched || o.proto != m.promiseProto || len(o.props) > 0 {
			traits = step.OfOddPromise
		}
		return traits | step.OfPromise | [...]step.Traits{pending: step.OfPending, fulfilled: step.OfFulfilled, rejected: step.OfRejected}[p.state]
	}
	if Callable(o) {
		traits = step.OfFunction
	}
	for ; o != nil; o = o.proto {
		if o.find("then") != nil {
			return traits | step.OfThenable
		}
	}
	return traits | step.OfPlainObject
}

// outcome is the trait of a step that follows a promise's settling with c.
func (c Completion) outcome() step.Traits {
	if c.Threw() {
		return step.AfterRejection
	}
	return step.AfterFulfilment
}

// exit is the trait of a step that c leaves something by.
func (c Completion) exit() step.Traits {
	return [...]step.Traits{thrown: step.ByThrow, returned: step.ByReturn, broke: step.ByBreak, continued: step.ByBreak}[c.kind]
}

// Inside returns the trait of the kind of function that is running.
func (m *Machine) Inside() step.Traits {
	if m.running == nil || m.running.callee == nil {
		return 0
	}
	switch code := m.running.callee.code; {
	case code.Async && code.Generator:
		return step.InAsyncGenerator
	case code.Async:
		return step.InAsyncFunction
	case code.Generator:
		return step.InGenerator
	}
	return 0
}

// MarkArguments marks the extra arguments that are kept for a callback.
func (m *Machine) MarkArguments(args Args) {
	if len(args) > 0 {
		m.Mark(step.Arguments, step.Amount(len(args)))
	}
}

// MarkResult marks what a callback has returned to a host, which ignores it.
func (m *Machine) MarkResult(v Value) {
	if v != nil {
		m.MarkOn(step.CallbackResult, v)
	}
}

func (m *Machine) markThen(promise Value, args Args) {
	if m.Marker == nil {
		return
	}
	m.MarkOn(step.Then, promise)
	switch onFulfilled, onRejected := Callable(args.At(0)), Callable(args.At(1)); {
	case onFulfilled && onRejected:
		m.MarkOn(step.TwoHandlers, promise)
	case !onFulfilled && !onRejected:
		m.MarkOn(step.EmptyThen, promise)
	}
}
