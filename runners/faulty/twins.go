package faulty

import p "github.com/loopcheck/loopcheck/program"

// A twin is a held-out fault that nearly is another: the same operation, wrong in another
// way or in more cases. An engine with both differs from one with only the other.
type twin struct {
	name  string
	of    string
	needs p.Features
	says  string
}

var twinsOnWeb = []twin{
	{"queue-drops-at-24", "queue-drops-at-64", p.Promises, "the microtask queue holds at most 24 jobs"},
	{"drain-stops-at-32", "drain-stops-at-100", p.Promises | p.Timeouts, "after 32 microtasks in a row a task gets its turn"},
	{"queue-microtask-later", "queue-microtask-late", p.Microtasks | p.Promises, "queueMicrotask takes three ticks"},

	{"third-reaction-first", "fifth-reaction-first", p.Promises, "the third handler of a promise runs before the other two"},
	{"reject-later", "reject-late", p.Promises, "rejecting takes two ticks longer than fulfilling"},
	{"handler-throw-fulfils", "handler-throw-late", p.Promises, "a handler's exception fulfils the next link"},
	{"undefined-keeps-outcome", "undefined-keeps-value", p.Promises, "any handler that returns nothing passes on the outcome, a rejection too"},
	{"finally-late", "finally-early", p.Promises, "finally() takes one more tick to pass the outcome on"},
	{"all-later", "all-late", p.Combinators, "Promise.all is fulfilled two ticks after its last item"},
	{"results-wrap-at-8", "results-wrap-at-32", p.Combinators, "Promise.all has room for 8 results"},
	{"any-errors-last-only", "any-errors-reversed", p.Combinators, "Promise.any lists only the error of its last item"},

	{"async-throw-fulfils", "async-throw-late", p.Async, "throwing from an async function fulfils its promise with the exception"},
	{"await-fulfilled-at-once", "await-value-at-once", p.Async, "await of a plain value or a fulfilled promise carries on at once"},
	{"await-two-ticks", "await-three-ticks", p.Async, "await of a promise takes one more tick"},
	{"await-rejection-later", "await-rejection-late", p.Async, "await of a rejection takes two ticks longer"},
	{"fourth-await-late", "eighth-await-late", p.Async, "the fourth await of one call takes a tick longer"},
	{"any-exit-leaves-iterator-open", "throw-leaves-iterator-open", p.ForAwait, "no way out of for await closes the iterator"},
	{"queued-request-later", "queued-request-late", p.AsyncGenerators, "an async generator takes two ticks to turn to a queued request"},

	{"delays-quartered", "delays-halved", p.Timeouts, "a timer is due after a quarter of its delay"},
	{"delays-cut-at-8", "long-delays-cut", p.Timeouts, "no timer waits longer than 8 ms"},
	{"second-argument-lost", "third-argument-lost", p.Timeouts, "a timer passes on one argument at most"},
	{"clear-fails-in-timer", "clear-fails-when-due", p.Timeouts, "a timer cannot clear another, due or not"},
	{"interval-stops-at-3", "interval-stops-at-5", p.Intervals, "an interval runs three times at most"},

	{"dispatch-is-task", "dispatch-is-job", p.Events, "dispatchEvent runs the listeners in a task"},
	{"stop-ignored", "stop-is-immediate", p.Events, "stopPropagation does nothing"},
	{"abort-event-is-task", "abort-event-is-job", p.Aborts, "abort() runs the listeners in a task"},
	{"records-keep-first", "records-coalesced", p.Mutations, "an observer gets only the first mutation of each type"},
}

var twinsOnNode = []twin{
	{"ticks-stop-at-10", "ticks-stop-at-1000", p.NextTick | p.Promises, "after 10 nextTick callbacks in a row the microtasks get their turn"},
	{"read-at-once", "read-is-tick", p.Files, "a file that is at hand is delivered before readFile returns"},
	{"timer-promise-loses-value", "timer-promise-late", p.TimerPromises, "setTimeout of timers/promises drops its value"},
}
