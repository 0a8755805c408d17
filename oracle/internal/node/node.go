// Package node is Node's side of the event loop. No standard describes it, so it
// follows Node's source: timers.js and process/{task_queues,promises,execution}.js in
// lib/internal, src/env.cc, and libuv's core.c. The loop goes round the timers, poll and
// check phases, and what is free is only how much time passes, and when a thread has
// finished its work.
package node

import (
	_ "embed"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

//go:embed inventory.txt
var inventory js.Inventory

type host struct {
	*loop.Loop
	timeoutProto, immediateProto *js.Object
	modules                      map[string]js.Value
	wrapper
	process
}

// process is what each program starts afresh.
type process struct {
	phase phase
	timers
	// immediates wait for the next check phase, and batch is the rest of this one.
	immediates, batch []*immediate
	reads             []*loop.Task
	ticks             []loop.Job
	listeners         map[string][]listener
	rejections        rejections
	// skipped is the drain that an uncaught exception has put off, if any.
	skipped *skippedDrain
}

type phase uint8

const (
	checkPhase phase = iota // and the script, after which the timers come first too
	timersPhase
	pollPhase
)

// startUp is how long the idealised run takes from the script to the first turn.
// With it a timer of 1 ms is due by then, as it mostly is.
const startUp = 1

// Slivers of a millisecond, by which the idealised run takes first the timers that are
// due, then the immediates, and only then a timer from a repeated phase.
const afterDue, afterImmediates = 0.001, 0.002

// scanned is how many items of a list are searched for one unit of work.
const scanned = 16

// New returns the Node host for a loop.
func New(l *loop.Loop) loop.Host { return &host{Loop: l} }

func (h *host) Install() {
	h.NameGlobal("global")
	h.installTimers()
	h.installImmediates()
	h.installProcess()
	h.installModules()
	h.installWrapper()
	h.LackGlobals("alert") // on the web it prints, so a program that calls it has the wrong host
	h.Mirror(inventory)
}

func (h *host) Start(p *program.Program) {
	h.process = process{}
	if p.Setup.Module {
		h.startModule(p)
	} else {
		h.startCommonJS(p)
	}
	h.Now += startUp
}

func (h *host) startModule(p *program.Program) {
	h.Note(step.Module)
	if h.Deviates(program.ModuleInPollPhase) && h.Choose(2) == 1 {
		h.phase = pollPhase
	}
	h.Status = unsettledAwait
	h.RunModule(p, func(c js.Completion) {
		h.Status = 0
		if !c.Threw() {
			return
		}
		if len(h.Microtasks)+len(h.ticks) > 0 {
			h.Refuse("a module that throws while jobs are queued")
		}
		h.Note(step.Uncaught)
		h.raise(c.Value, unhandledRejection)
	})
	h.Drain()
	h.drainQueues()
}

// Ready lists what can come first on the way round the loop from the current phase.
func (h *host) Ready(ready []*loop.Task) []*loop.Task {
	if h.skipped != nil && h.skipped.next {
		h.skipped.inPlace.Due = h.Now
		return append(ready, &h.skipped.inPlace)
	}
	if len(h.batch) > 0 {
		h.batch[0].Due = h.Now
		return append(ready, &h.batch[0].Task)
	}
	ready, mustWait := h.readyTimers(ready)
	if h.skipped != nil {
		return h.readyBeforeDrain(ready, mustWait)
	}
	if mustWait {
		return ready
	}
	return h.readyImmediate(append(ready, h.reads...))
}

func (h *host) Pending() ([]*loop.Task, []loop.Job) {
	tasks := slices.Clone(h.reads)
	for _, list := range h.lists {
		for _, t := range list.timers {
			tasks = append(tasks, &t.Task)
		}
	}
	for _, i := range slices.Concat(h.batch, h.immediates) {
		if i.Callback != nil {
			tasks = append(tasks, &i.Task)
		}
	}
	return tasks, h.ticks
}

// enter moves the loop on to a phase other than the timers'.
func (h *host) enter(next phase) {
	h.leaveList()
	if h.phase == timersPhase {
		h.rearmed = h.Spun
	}
	h.phase = next
}

// callback runs a callback from the loop, then the queues. It reports whether the callback threw.
func (h *host) callback(run func() js.Value) (threw bool) {
	c := h.Try(run)
	switch {
	case c.Threw():
		h.unwind(c.Value)
	case h.skipped != nil:
		h.skipped.next = true
	default:
		h.drainQueues()
	}
	return c.Threw()
}

// drainQueues is processTicksAndRejections.
func (h *host) drainQueues() {
	h.skipped = nil
	for more := true; more; more = len(h.ticks) > 0 || h.processRejections() {
		for len(h.ticks) > 0 {
			c := h.RunOldest(&h.ticks)
			if c.Threw() {
				h.unwind(c.Value)
				return
			}
		}
		h.Drain()
	}
}
