package faulty

import p "github.com/loopcheck/loopcheck/program"

// These faults were held out while causes were designed, and docs/detection.md has their
// first score. The facts and the small programs have since gained what they showed to be missing.

var heldOutPromiseFaults = []quirk{
	{"executor-result-resolves", p.Promises, "what an executor returns resolves the promise"},
	{"undefined-keeps-value", p.Promises, "a fulfilment handler that returns nothing passes on the value that it was given"},
	{"catch-result-rejects", p.Promises, "a plain value that a rejection handler returns rejects the next link"},
	{"handlers-move-to-adopted", p.Promises, "a promise that has handlers, resolved with a pending one, hands them over to it"},
	{"finally-throw-ignored", p.Promises, "an exception in a finally() callback leaves the outcome as it was"},
	{"finally-swallows-rejection", p.Promises, "finally() handles a rejection, as catch() does"},
	{"thenable-value-not-unwrapped", p.Thenables, "what a thenable resolves with is the value, even if it has a then"},
	{"all-waits-after-rejection", p.Combinators, "Promise.all is rejected only once all its items have settled"},
	{"any-rejects-with-last", p.Combinators, "Promise.any is rejected with the reason of its last item"},
	{"race-of-one-is-item", p.Combinators, "Promise.race of one promise is that promise"},
	{"combinators-skip-repeats", p.Combinators, "Promise.all and its kin count an item that is listed twice once"},
	{"empty-any-waits", p.Combinators, "Promise.any of nothing stays pending, as Promise.race does"},
}

var heldOutAsyncFaults = []quirk{
	{"early-throw-escapes", p.Async, "an exception before the first await is thrown to the caller"},
	{"async-hands-back-promise", p.Async, "an async function that returns a promise before any await returns that very promise"},
	{"await-after-catch-late", p.Async, "the first await after a caught rejection takes a tick longer"},
	{"await-ahead-of-handlers", p.Async, "await of a pending promise goes ahead of the handlers that it has"},
	{"for-await-reads-ahead", p.ForAwait, "for await asks for the next item before it runs its body"},
	{"sync-end-not-awaited", p.ForAwait, "for await takes the end of an array in one tick"},
	{"async-generator-starts-late", p.AsyncGenerators, "the first next() starts an async generator in a microtask"},
	{"queued-next-loses-value", p.AsyncGenerators, "a next() that has to wait behind another request loses its argument"},
	{"finished-next-late", p.AsyncGenerators, "next() on an async generator that has ended takes a tick to answer"},
	{"delegate-result-lost", p.AsyncGenerators, "yield* in an async generator gives undefined"},
}

var heldOutTimerFaults = []quirk{
	{"interval-starts-at-once", p.Intervals, "an interval waits only between its runs, and not before the first"},
	{"timer-gets-lateness", p.Timeouts, "a timer's callback is told how late it is, in a last argument"},
	{"same-delay-shares-deadline", p.Timeouts, "a timer is due with one of the same delay that is waiting already"},
	{"delays-sorted-as-text", p.Timeouts, "timers are sorted by their delays as text, so 10 ms goes ahead of 5 ms"},
	{"clear-takes-children", p.Intervals | p.Timeouts, "clearing an interval also clears the timers that its callback set"},
	{"throw-drops-due-timers", p.Timeouts | p.Errors, "a timer that throws cancels the others that are due"},
}

var heldOutPageFaults = []quirk{
	{"capture-needs-bubbles", p.Events, "an event that does not bubble is not captured either"},
	{"remove-ignores-capture", p.Events, "removeEventListener removes a listener whether it captures or not"},
	{"dependent-signal-loses-reason", p.Aborts, "a signal from AbortSignal.any aborts with an AbortError, whatever its source's reason"},
	{"old-value-is-new", p.Mutations, "the oldValue of an attribute is read after the change"},
	{"own-mutations-lost", p.Mutations, "an observer is not told of the mutations that its own callback makes"},
	{"listener-starts-port", p.Channels, "addEventListener starts a port, as setting onmessage does"},
	{"cancel-drops-frame", p.Frames, "cancelling one callback cancels the whole of the next frame"},
}

var heldOutNodeFaults = []quirk{
	{"throw-drops-ticks", p.Errors | p.NextTick, "a nextTick callback that throws cancels those behind it"},
	{"nested-immediate-runs-next", p.Immediates, "an immediate set by an immediate runs before those that were waiting"},
	{"clear-immediate-drops-rest", p.Immediates, "clearing an immediate also clears those behind it"},
	{"immediates-do-not-hold-loop", p.Immediates, "an immediate set by an immediate runs only if a timer or a file keeps the loop alive"},
	{"immediate-promise-at-once", p.TimerPromises, "setImmediate of timers/promises returns a promise that is fulfilled already"},
}
