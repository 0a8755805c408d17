package node

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// The exit statuses with which Node ends a program that has failed.
const (
	uncaughtFatal  = 1
	listenerFailed = 7
	unsettledAwait = 13
)

// Report ends the process unless the exception has a listener.
func (h *host) Report(exception js.Value) {
	h.Note(step.Uncaught)
	h.raise(exception, uncaughtException)
}

// raise is process._fatalException.
func (h *host) raise(exception js.Value, origin js.String) {
	if !h.emit(uncaughtException, exception, origin) {
		h.Exit(uncaughtFatal)
	}
	h.queueEmptyImmediate()
}

// A skippedDrain is a drain of the queues that an exception has put off. It comes in place
// after the next callback, unless the loop first passes one of the other places that drain.
type skippedDrain struct {
	inPlace, inTimers, inPoll loop.Task
	// next says that a callback has just returned.
	next bool
	// byTimer says that a timer's own callback threw. RunTimers catches that and goes on.
	byTimer bool
	// byPoll says that the exception came from the drain in the poll phase.
	byPoll bool
}

// unwind reports an exception that has left Node's own loop code.
func (h *host) unwind(exception js.Value) {
	h.Report(exception)
	h.skipped = nil
	if len(h.ticks)+len(h.Microtasks)+len(h.rejections.fresh)+len(h.rejections.handledLate) > 0 {
		h.skipped = &skippedDrain{
			inPlace:  h.NewTask(step.SkippedDrain, 0, nil, h.drainSkipped),
			inTimers: h.NewTask(step.SkippedDrain, 0, nil, h.drainInTimers),
			inPoll:   h.NewTask(step.SkippedDrain, 0, nil, h.drainInPoll),
		}
	}
}

// readyBeforeDrain completes Ready, given the ready timers, while a drain is put off.
func (h *host) readyBeforeDrain(timers []*loop.Task, mustWait bool) []*loop.Task {
	drain := h.skipped
	if drain.byTimer {
		return h.readyAfterTimerThrew(timers)
	}
	ready := timers
	if h.stale && h.phase != pollPhase {
		drain.inTimers.Due = h.Now + afterImmediates
		ready = append(ready, &drain.inTimers)
	}
	if mustWait {
		return ready
	}
	drain.inPoll.Due = math.Nextafter(h.Now, math.Inf(1))
	ready = append(ready, &drain.inPoll)
	ready = append(ready, h.reads...)
	if drain.byPoll || h.Deviates(program.ImmediateBeforeDrain) {
		return h.readyImmediate(ready)
	}
	return ready
}

// readyAfterTimerThrew follows processTimers when it is called again. The first list that
// it takes up runs a timer with no drain, and that is the current list unless it is gone.
func (h *host) readyAfterTimerThrew(timers []*loop.Task) []*loop.Task {
	var ready []*loop.Task
	for _, list := range h.lists {
		if !list.waits() || list != h.current && !h.dropped {
			continue
		}
		first := list.timers[0]
		h.Tick(len(timers) / scanned)
		if h.inThisPhase(first) && slices.Contains(timers, &first.Task) {
			ready = append(ready, &first.Task)
		}
	}
	if h.mustGoOn() {
		return ready
	}
	h.skipped.inTimers.Due = math.Nextafter(h.Now, math.Inf(1))
	return append(ready, &h.skipped.inTimers)
}

func (h *host) drainSkipped() {
	h.Note(step.SkippedDrain)
	h.drainQueues()
}

// drainInTimers is the drain before a list of timers, or at the end of their phase.
func (h *host) drainInTimers() {
	h.leaveList()
	if !h.skipped.byTimer {
		h.lookAtTimers(h.newMoment(), h.phase != timersPhase)
	}
	h.draining = true
	h.drainSkipped()
}

// drainInPoll is the drain after one of Node's own callbacks: a step of reading a file,
// a task of V8's, or the native immediates with which CheckImmediate begins.
func (h *host) drainInPoll() {
	h.enter(pollPhase)
	h.drainSkipped()
	if h.skipped != nil {
		h.skipped.byPoll = true
	}
}
