package step

import (
	"iter"
	"math/bits"
)

// Traits is a set of things that may be said of a step: where it was taken, what it
// acted on, how that ended, and how often or how much.
type Traits uint64

// The single traits.
const (
	// Taken says no more than that the step was taken.
	Taken Traits = 1 << iota

	InScript
	InTask
	InTimer
	InInterval
	InImmediate
	InMicrotask
	InTick
	OutsideJobs
	InAsyncFunction
	InGenerator
	InAsyncGenerator
	InListener
	WhileJobsWait

	OfPrimitive
	OfUndefined
	OfString
	OfNegative
	OfFraction
	OfHuge
	OfObject
	OfPlainObject
	OfFunction
	OfThenable
	OfPromise
	OfFulfilled
	OfRejected
	OfPending
	OfOddPromise
	OfNothing

	AfterFulfilment
	AfterRejection
	ByThrow
	ByReturn
	ByBreak

	// atLeastTwo is followed by a trait for each further power of two.
	atLeastTwo
)

// mostDoublings is the number of traits for amounts.
const mostDoublings = 12

var traitWords = []struct{ name, phrase string }{
	{},
	{"in-script", "in the script's own turn"},
	{"in-task", "in a later task"},
	{"in-timer", "in a timer's turn"},
	{"in-interval", "in an interval's turn"},
	{"in-immediate", "in an immediate's turn"},
	{"in-microtask", "inside a microtask"},
	{"in-tick", "inside a nextTick callback"},
	{"outside-jobs", "outside any microtask"},
	{"in-async-function", "inside an async function"},
	{"in-generator", "inside a generator"},
	{"in-async-generator", "inside an async generator"},
	{"in-listener", "inside a listener"},
	{"while-jobs-wait", "while microtasks wait"},

	{"of-primitive", "given a primitive value"},
	{"of-undefined", "given undefined"},
	{"of-string", "given a string"},
	{"of-negative", "given a negative number"},
	{"of-fraction", "given a fraction"},
	{"of-huge", "given a number past 32 bits"},
	{"of-object", "given an object of any kind"},
	{"of-plain-object", "given an object that has no then"},
	{"of-function", "given a function"},
	{"of-thenable", "given a thenable"},
	{"of-promise", "given a promise"},
	{"of-fulfilled", "given a fulfilled promise"},
	{"of-rejected", "given a rejected promise"},
	{"of-pending", "given a pending promise"},
	{"of-odd-promise", "given a subclassed or patched promise"},
	{"of-nothing", "given an empty list"},

	{"after-fulfil", "after a fulfilment"},
	{"after-reject", "after a rejection"},
	{"by-throw", "by an exception"},
	{"by-return", "by a return"},
	{"by-break", "by a break"},
}

// Amount returns the traits of something that is counted n times, or measures n.
func Amount(n int) Traits {
	doublings := min(bits.Len(uint(max(n, 1)))-1, mostDoublings)
	return atLeastTwo<<doublings - atLeastTwo
}

// least returns the amount that a single trait stands for, or 0 if it is of another kind.
func (t Traits) least() int { return int(t/atLeastTwo) * 2 }

// Each yields the single traits in t.
func (t Traits) Each() iter.Seq[Traits] {
	return func(yield func(Traits) bool) {
		for rest := t; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
		}
	}
}
