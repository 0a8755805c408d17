package step

import p "github.com/loopcheck/loopcheck/program"

// Quiet steps are too small to explain or to count as coverage, but a fault may hang on one.
var (
	StrictCode      = quiet("strict-code", p.Strict, "strict code")
	Break           = quiet("break", p.Sync, "break")
	Continue        = quiet("continue", p.Sync, "continue")
	BareReturn      = quiet("bare-return", p.Sync, "return without a value")
	Throw           = quiet("throw", p.Sync, "throw")
	QueueJob        = quiet("queue-job", p.Promises, "queueing a microtask")
	Job             = quiet("job", p.Promises, "running a microtask")
	ExecutorResult  = quiet("executor-result", p.Promises, "an executor that returns something")
	Recover         = quiet("recover", p.Promises, "a chain that goes on after a rejection handler")
	Resolve         = quiet("resolve", p.Promises, "resolving a promise")
	Then            = quiet("then", p.Promises, "then()")
	EmptyThen       = quiet("empty-then", p.Promises, "then() with no handler")
	TwoHandlers     = quiet("two-handlers", p.Promises, "then() with both handlers")
	CatchMethod     = quiet("catch-method", p.Promises, "catch()")
	PromiseResolve  = quiet("promise-resolve", p.Promises, "Promise.resolve()")
	Cast            = quiet("cast", p.Promises, "taking a value for a promise")
	Subscribe       = quiet("subscribe", p.Promises, "waiting on a promise")
	FinallyCallback = quiet("finally-callback", p.Promises, "a callback of finally()")
	FinallyResult   = quiet("finally-result", p.Promises, "the wait for what a callback of finally() returns")
	ThenableAnswers = quiet("thenable-answers", p.Thenables, "the answer of a thenable")
	Combinator      = quiet("combinator", p.Combinators, "Promise.all() or one of its kin")
	Await           = quiet("await", p.Async, "await")
	AsyncGenerator  = quiet("async-generator", p.AsyncGenerators, "a request to an async generator")
	Yield           = quiet("yield", p.Generators, "yield")
	GeneratorEnds   = quiet("async-generator-ends", p.AsyncGenerators, "the end of an async generator")
	RequestsLeft    = quiet("requests-left", p.AsyncGenerators, "an async generator that ends with requests queued")
	LateRequest     = quiet("request-after-end", p.AsyncGenerators, "a request that an async generator answers after its end")
	ReturnAtYield   = quiet("return-at-yield", p.AsyncGenerators, "return() on an async generator that waits at a yield")
	DelegateLeft    = quiet("delegate-left", p.Generators, "leaving yield* early")
	NoSuchMethod    = quiet("delegate-lacks-method", p.Generators, "yield* over an iterator that lacks the method")
	SyncItem        = quiet("sync-item", p.ForAwait, "an item of a sync iterator that is awaited")
	AsyncLoopEnds   = quiet("for-await-ends", p.ForAwait, "for await that reaches the end")
	AsyncLoopLeft   = quiet("for-await-left", p.ForAwait, "leaving for await")
	MapItem         = quiet("from-async-mapper", p.FromAsync, "the mapper of Array.fromAsync()")
	StartTimer      = quiet("start-timer", p.Timeouts, "starting a timer")
	Timer           = quiet("timer", p.Timeouts, "a timer's callback")
	CallbackResult  = quiet("callback-result", p.Sync, "a host's callback that returns something")
	AddListener     = quiet("add-listener", p.Events, "adding a listener")
	CaptureListener = quiet("capture-listener", p.Events, "a capturing listener")
	OnceListener    = quiet("once-listener", p.Events, "a once listener")
	SignalListener  = quiet("signal-listener", p.Aborts, "a listener with a signal")
	HandlerProperty = quiet("handler-property", p.Events, "a handler such as onclick")
	PreventDefault  = quiet("prevent-default", p.Events, "preventDefault()")
	ScriptedClick   = quiet("scripted-click", p.Events, "click()")
	DependentSignal = quiet("dependent-signal", p.Aborts, "a signal that follows others, as those of AbortSignal.any() and fetch() do")
)

// Measures are quiet steps whose amount is a size, and not how often they were taken.
var (
	QueuedJobs    = measure("queued-jobs", p.Promises, "a microtask queue")
	JobChain      = measure("job-chain", p.Promises, "a chain of microtasks")
	Handlers      = measure("handlers", p.Promises, "one promise's list of handlers")
	Items         = measure("items", p.Combinators, "a combinator's list of items")
	WaitingTimers = measure("waiting-timers", p.Timeouts, "a list of waiting timers")
	Delay         = measure("delay", p.Timeouts, "a timer's delay in milliseconds")
	Arguments     = measure("arguments", p.Sync, "a list of extra arguments for a callback")
)

func quiet(name string, needs p.Features, subject string) Op {
	table = append(table, entry{name: name, subject: subject, needs: needs, quiet: true})
	return Op(len(table) - 1)
}

func measure(name string, needs p.Features, subject string) Op {
	op := quiet(name, needs, subject)
	table[op].measures = true
	return op
}

// Quiet reports whether op is taken unannounced.
func (op Op) Quiet() bool { return table[op].quiet }

// Measures reports whether the amount of op is a size.
func (op Op) Measures() bool { return table[op].measures }
