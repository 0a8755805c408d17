package web

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A timerList holds timers in the order that they were started. HTML's one rule
// is that a timer waits for each earlier one whose delay is no longer than its own:
// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#run-steps-after-a-timeout
type timerList struct {
	waits []wait
	// shortest is no more than the least delay of any wait.
	shortest float64
}

// A wait is one run of a timer. Its delay is a range only under a deviation.
type wait struct {
	least, most float64
	task        *loop.Task
}

func (l *timerList) add(w wait) {
	if len(l.waits) == 0 || w.least < l.shortest {
		l.shortest = w.least
	}
	l.waits = append(l.waits, w)
}

func (l *timerList) remove(task *loop.Task) {
	if i := slices.IndexFunc(l.waits, func(w wait) bool { return w.task == task }); i == 0 {
		l.waits = l.waits[1:]
	} else if i > 0 {
		l.waits = slices.Delete(l.waits, i, i+1)
	}
}

func (l *timerList) ready(ready []*loop.Task) []*loop.Task {
	bound, shortest := math.Inf(1), math.Inf(1)
	for _, w := range l.waits {
		if w.least < bound {
			ready = append(ready, w.task)
			if bound, shortest = min(bound, w.most), min(shortest, w.least); bound <= l.shortest {
				return ready
			}
		} else if w.most < bound {
			bound = w.most
		}
	}
	l.shortest = min(shortest, bound)
	return ready
}

func (l *timerList) tasks() (tasks []*loop.Task) {
	for _, w := range l.waits {
		if !math.IsInf(w.least, 1) {
			tasks = append(tasks, w.task)
		}
	}
	return tasks
}

// nesting is a task's timer nesting level.
type nesting struct {
	// The level is a range after an interval's callback has queued microtasks,
	// since HTML leaves open what the running task is then.
	least, most int
	// carried is the level if microtasks inherit it from their task.
	carried int
}

const earlyNesting, deepNesting, clampedDelay = 3, 5, 4

type timer struct {
	loop.Task
	id      int32
	args    js.Args
	delay   float64
	depth   nesting
	repeats bool
	// fence keeps later timers behind an interval that was started again early.
	fence loop.Task
}

func (h *host) installTimers() {
	for _, kind := range []struct {
		set, clear string
		repeats    bool
	}{{"setTimeout", "clearTimeout", false}, {"setInterval", "clearInterval", true}} {
		h.Method(h.Globals, kind.set, 1, func(_ js.Value, args js.Args) js.Value { return h.setTimer(args, kind.repeats) })
		h.Method(h.Globals, kind.clear, 0, func(_ js.Value, args js.Args) js.Value {
			h.clearTimer(h.active[h.ToInt32(args.At(0))], kind.repeats)
			return nil
		})
	}
}

// setTimer is the "timer initialization steps".
func (h *host) setTimer(args js.Args, repeats bool) js.Value {
	callback := args.At(0)
	if len(args) == 0 {
		h.ThrowTypeError()
	} else if !js.Callable(callback) && !js.Nullish(callback) {
		h.Refuse("a timer whose callback is no function")
	}
	t := &timer{args: args.From(2), delay: float64(max(0, h.ToInt32(args.At(1)))), repeats: repeats}
	if len(args) > 1 && args[1] != js.Number(t.delay) {
		h.Note(step.OddDelay)
	}
	if len(t.args) > 0 {
		h.Note(step.TimerArguments)
	}
	t.id = h.NewID()
	if h.active == nil {
		h.active = map[int32]*timer{}
	}
	h.active[t.id] = t
	from := &h.nesting
	if h.Draining {
		from = &nesting{carried: h.nesting.carried}
	}
	delay := h.clamp(t, from)
	t.Task = h.NewTask(step.Timeout, delay, callback, func() { h.runTimer(t) })
	t.NotBefore, t.Alone = h.Floor+delay, !repeats
	h.timers.add(wait{delay, delay, &t.Task})
	if repeats {
		t.Op = step.Interval
		h.Note(step.SetInterval)
	} else {
		h.Note(step.SetTimeout)
	}
	return js.Number(t.id)
}

// clamp returns the delay of a timer that is started at the given level, and sets its own.
func (h *host) clamp(t *timer, from *nesting) float64 {
	clamped := t.delay < clampedDelay && h.isDeep(from) && !h.Deviates(program.NoClamp)
	t.depth = nesting{from.least + 1, from.most + 1, from.carried + 1}
	if !clamped {
		return t.delay
	}
	h.Note(step.Clamp)
	return clampedDelay
}

// isDeep may narrow the level's range, so that all timers of a task agree.
func (h *host) isDeep(level *nesting) bool {
	if level.carried <= earlyNesting {
		return false
	}
	if level.carried != level.least && h.Deviates(program.DepthInMicrotasks) {
		level.least, level.most = level.carried, level.carried
	}
	limit := deepNesting
	if level.least <= deepNesting && level.most > earlyNesting && h.Deviates(program.EarlyClamp) {
		limit = earlyNesting
	}
	if level.least <= limit && level.most > limit {
		if h.Choose(2) == 0 {
			level.least = limit + 1
		} else {
			level.most = limit
		}
	}
	return level.least > limit
}

func (h *host) clearTimer(t *timer, asInterval bool) {
	if t == nil {
		h.Note(step.ClearNothing)
		return
	}
	h.forget(t)
	if h.Note(step.ClearTimer); t.repeats != asInterval {
		h.Note(step.ClearOtherKind)
	}
}

func (h *host) forget(t *timer) {
	delete(h.active, t.id)
	h.unlist(t)
}

func (h *host) unlist(t *timer) {
	if h.timers.remove(&t.Task); t.fence.Serial != 0 {
		h.timers.remove(&t.fence)
	}
}

func (h *host) runTimer(t *timer) {
	h.unlist(t)
	h.runTask(t.Op, t.depth, func() {
		early := t.repeats && h.repeatEarly(t)
		if h.drained = false; js.Callable(t.Callback) {
			h.callFunction(t.Callback, h.Global, t.args...)
		}
		switch {
		case h.active[t.id] == nil:
		case !t.repeats:
			delete(h.active, t.id)
		default:
			h.repeat(t, early)
		}
	})
}

// repeatEarly starts an interval's next run before its callback, as browsers do.
func (h *host) repeatEarly(t *timer) bool {
	switch {
	case h.Deviates(program.IntervalOnGrid):
		// The next point of the grid can be any time up to a period away, and one
		// within a twentieth of a period is skipped.
		h.timers.add(wait{0, 1.05 * h.clamp(t, &h.nesting), &t.Task})
	case (t.delay > 0 || h.nesting.carried > earlyNesting) && h.Deviates(program.IntervalFromStart) && h.clamp(t, &h.nesting) > 0:
		h.timers.add(wait{h.clamp(t, &h.nesting), math.Inf(1), &t.Task})
	default:
		return false
	}
	return true
}

func (h *host) repeat(t *timer, listed bool) {
	if h.drained && !listed {
		h.nesting.least = 0
	}
	delay := h.clamp(t, &h.nesting)
	next := h.NewTask(step.Interval, delay, nil, nil)
	// An engine may keep an interval on a fixed grid, so only that bounds it.
	t.Due, t.Serial, t.NotBefore = next.Due, next.Serial, t.NotBefore+t.delay
	if !listed {
		h.timers.add(wait{delay, delay, &t.Task})
	} else if h.Deviations&program.IntervalOnGrid == 0 {
		t.fence = next
		h.timers.add(wait{math.Inf(1), delay, &t.fence})
	}
	h.Note(step.Repeat)
}
