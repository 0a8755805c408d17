package web

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// The task sources that are plain queues. A new one needs only its name here.
const (
	domManipulation = iota
	postedMessages
	parser
	sourceCount
)

func (h *host) Ready(ready []*loop.Task) []*loop.Task {
	if ready = h.signalTimers.ready(h.readyPorts(ready)); h.AnyTimerOrder {
		ready = h.timers.all(ready)
	} else {
		ready = h.timers.ready(ready)
	}
	for _, source := range h.sources {
		ready = append(ready, source[:min(1, len(source))]...)
	}
	ready = append(ready, h.loose...)
	if len(h.frames.callbacks) > 0 {
		h.frames.task.Callback = h.frames.callbacks[0].callback
		ready = append(ready, &h.frames.task)
	}
	if len(ready) == 0 && h.clicks < len(h.program.Setup.Clicks) {
		ready = append(ready, h.nextClick())
	}
	return ready
}

func (h *host) Pending() ([]*loop.Task, []loop.Job) {
	tasks := h.timers.all(h.signalTimers.all(append(slices.Concat(h.sources[:]...), h.loose...)))
	for _, p := range h.ports {
		tasks = append(tasks, p.queue...)
	}
	if len(h.frames.callbacks) > 0 {
		tasks = append(tasks, &h.frames.task)
	}
	return tasks, nil
}

// queue adds a task to a source.
func (h *host) queue(source *[]*loop.Task, op step.Op, delay float64, callback js.Value, run func()) *loop.Task {
	var task loop.Task
	task = h.NewTask(op, delay, callback, func() {
		*source = loop.Remove(*source, &task)
		h.runTask(op, nesting{}, run)
	})
	*source = append(*source, &task)
	return &task
}

func (h *host) runTask(op step.Op, depth nesting, run func()) {
	h.nesting = depth
	h.Note(op)
	run()
	h.checkpoint()
}
