// Package node is Node's side of the event loop. No standard describes it, so it
// follows Node's source: lib/internal/timers.js, process/task_queues.js and
// process/promises.js. The loop goes round the timers, poll and check phases, and
// what is free is only how much time passes, and when a file has been read.
package node

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

type host struct {
	*loop.Loop
	timeoutProto, immediateProto *js.Object
	modules                      map[string]js.Value
	process
}

// process is what each program starts afresh.
type process struct {
	phase phase
	timers
	// immediates wait for the next check phase, and batch is the rest of this one.
	immediates, batch []*immediate
	// rechecks says that an immediate has just thrown, so that Node enters the check phase again.
	rechecks   bool
	reads      []*loop.Task
	ticks      []loop.Job
	listeners  map[string][]listener
	rejections rejections
	// owed is the draining that an uncaught exception cut short.
	owed *loop.Task
	// owedByTimer says that a timer's own callback threw. RunTimers catches that,
	// and so still drains the queues before the timers phase ends.
	owedByTimer bool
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

// New returns the Node host for a loop.
func New(l *loop.Loop) loop.Host { return &host{Loop: l} }

func (h *host) Install() {
	h.NameGlobal("global")
	h.installTimers()
	h.installImmediates()
	h.installProcess()
	h.installModules()
	h.LackGlobals("alert fetch navigator localStorage sessionStorage __dirname module exports")
}

func (h *host) Start(p *program.Program) {
	h.process = process{}
	defer func() { h.Now += startUp }()
	if p.Setup.Module {
		h.startModule(p)
		return
	}
	h.Define(h.Global, "require", h.NewFunction("require", 1, func(_ js.Value, args js.Args) js.Value {
		return h.Require(h.ToString(args.At(0)))
	}))
	h.Define(h.Global, "__filename", h.ownFile())
	h.callback(func() js.Value { h.RunCommonJS(p, h.NewRecord()); return nil })
}

func (h *host) startModule(p *program.Program) {
	// Node 20 runs a module once it has been read, in the poll phase, and Node 26 before the loop.
	if h.Note(step.Module); h.Choose(2) == 0 {
		h.phase = pollPhase
	}
	h.RunModule(p, func(c js.Completion) {
		if c.Threw() && len(h.Microtasks)+len(h.ticks) > 0 {
			h.Refuse("a module that throws while jobs are queued")
		} else if c.Threw() {
			h.Report(c.Value)
		}
	})
	h.Drain()
	h.drainQueues()
}

// Ready lists what can come first on the way round the loop from the current phase.
func (h *host) Ready(ready []*loop.Task) []*loop.Task {
	if h.owed != nil {
		h.owed.Due = math.Nextafter(h.Now, math.Inf(1))
		ready = append(ready, h.owed)
	}
	if len(h.batch) > 0 {
		h.batch[0].Due = h.Now
		return append(ready, &h.batch[0].Task)
	}
	ready, mustWait := h.readyTimers(ready)
	if h.rechecks && len(h.immediates) > 0 {
		h.immediates[0].Due = math.Inf(-1)
		ready = append(ready, &h.immediates[0].Task)
	}
	if mustWait || h.owed != nil && h.owedByTimer {
		return ready
	}
	ready = append(ready, h.reads...)
	if !h.rechecks && len(h.immediates) > 0 {
		h.immediates[0].Due = h.Now + afterDue
		ready = append(ready, &h.immediates[0].Task)
	}
	return ready
}

func (h *host) Pending() ([]*loop.Task, []loop.Job) {
	tasks := slices.Clone(h.reads)
	for _, list := range h.lists {
		for _, t := range list.timers {
			tasks = append(tasks, &t.Task)
		}
	}
	for _, i := range slices.Concat(h.batch, h.immediates) {
		tasks = append(tasks, &i.Task)
	}
	return tasks, h.ticks
}

// enter moves the loop on to a phase other than the timers'.
func (h *host) enter(next phase) {
	if h.leaveList(); h.phase == timersPhase {
		h.rearmed = h.Spun
	}
	h.phase = next
}

// callback runs a callback from the loop, then the queues.
func (h *host) callback(run func() js.Value) {
	h.rechecks = false
	if c := h.Try(run); c.Threw() {
		h.abandon(c.Value)
		h.owedByTimer = h.phase == timersPhase
	} else {
		h.drainQueues()
	}
}

// abandon reports an exception that unwound Node's own loop code. The queues are
// then drained after the next callback, if one comes first.
func (h *host) abandon(exception js.Value) {
	h.Report(exception)
	task := h.NewTask(step.SkippedDrain, 0, nil, func() {
		if !h.owedByTimer && len(h.batch) == 0 {
			h.moveOn()
		}
		h.rechecks = false // any repeat of the check phase has begun by now
		h.Note(step.SkippedDrain)
		h.drainQueues()
	})
	if len(h.ticks)+len(h.Microtasks)+len(h.rejections.fresh)+len(h.rejections.handledLate) > 0 {
		h.owed = &task
	}
}

// moveOn chooses how far the loop has gone when it gets to a skipped drain.
func (h *host) moveOn() {
	switch h.Choose(3) {
	case 1: // Node queues an empty immediate after an exception, so a check phase may have begun
		h.beginBatch()
	case 2: // CheckImmediate drains the queues before it takes the immediates
		if !h.rechecks && !h.anySurelyDue() {
			h.enter(pollPhase)
		}
	}
}

// drainQueues is processTicksAndRejections.
func (h *host) drainQueues() {
	h.owed, h.owedByTimer = nil, false
	for more := true; more; more = len(h.ticks) > 0 || h.processRejections() {
		for len(h.ticks) > 0 {
			if c := h.RunOldest(&h.ticks); c.Threw() {
				h.abandon(c.Value)
				return
			}
		}
		h.Drain()
	}
}
