package oracle

import (
	"maps"
	"slices"
)

// A Rule is something that the standards, or Node's source, promise about order.
type Rule string

// The rules.
const (
	RunToCompletion     Rule = "run-to-completion"
	JobOrder            Rule = "job-order"
	MicrotaskCheckpoint Rule = "microtask-checkpoint"
	TimerOrder          Rule = "timer-order"
	TimerEarly          Rule = "timer-early"
	MessageOrder        Rule = "message-order"
	ListenerOrder       Rule = "listener-order"
	RejectionOrder      Rule = "rejection-order"
	TaskOrder           Rule = "task-order"
	NextTickOrder       Rule = "next-tick-order"
	PhaseOrder          Rule = "phase-order"
	LostCallback        Rule = "lost-callback"
	ExtraCallback       Rule = "extra-callback"
	WrongValue          Rule = "wrong-value"
	Crash               Rule = "crash"
	Hang                Rule = "hang"
)

const (
	ecma      = "https://tc39.es/ecma262/#"
	html      = "https://html.spec.whatwg.org/multipage/"
	dom       = "https://dom.spec.whatwg.org/#"
	nodeGuide = "https://nodejs.org/en/learn/asynchronous-work/event-loop-timers-and-nexttick"
)

var rules = map[Rule]struct{ statement, link string }{
	RunToCompletion:     {"A script or callback runs to its end before any other starts.", ecma + "sec-jobs"},
	JobOrder:            {"Microtasks run in the order that they were queued, and each operation queues a fixed number.", ecma + "sec-hostenqueuepromisejob"},
	MicrotaskCheckpoint: {"All microtasks run when the stack empties, before the next task or callback.", html + "webappapis.html#perform-a-microtask-checkpoint"},
	TimerOrder:          {"A timer waits for each earlier one whose delay is no longer than its own.", html + "timers-and-user-prompts.html#run-steps-after-a-timeout"},
	TimerEarly:          {"A timer does not run before its delay has passed.", html + "timers-and-user-prompts.html#timer-initialisation-steps"},
	MessageOrder:        {"Messages arrive in the order that they were posted.", html + "web-messaging.html#port-message-queue"},
	ListenerOrder:       {"Listeners are called along the event's path in the order that they were added, and observers in the order that they got records.", dom + "concept-event-dispatch"},
	RejectionOrder:      {"Unhandled rejections are reported in order, after the checkpoint that left them.", html + "webappapis.html#unhandled-promise-rejections"},
	TaskOrder:           {"The tasks of one source run in the order that they were queued.", html + "webappapis.html#event-loop-processing-model"},
	NextTickOrder:       {"After each callback Node drains the nextTick queue, then the microtasks, until both are empty.", nodeGuide},
	PhaseOrder:          {"Node goes round its timers, poll and check phases in that order.", nodeGuide},
	LostCallback:        {"A callback that is due and not cancelled runs.", html + "webappapis.html#event-loop-processing-model"},
	ExtraCallback:       {"A callback runs only as often as it was asked for, and not once it is cancelled.", html + "webappapis.html#event-loop-processing-model"},
	WrongValue:          {"A callback gets the outcome and the arguments that the standards give it.", ecma + "sec-promise-objects"},
	Crash:               {"A valid program does not bring the engine down.", ecma + "sec-conformance"},
	Hang:                {"A program that has nothing left to do ends.", ecma + "sec-forward-progress"},
}

// Rules returns every rule, in order of name.
func Rules() []Rule { return slices.Sorted(maps.Keys(rules)) }

// Statement says the rule in one sentence.
func (r Rule) Statement() string { return rules[r].statement }

// Link returns the address of the text that the rule comes from.
func (r Rule) Link() string { return rules[r].link }
