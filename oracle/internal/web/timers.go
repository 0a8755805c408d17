package web

import (
	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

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
	// wait is the next run, and fence keeps later timers behind an interval that was started again early.
	wait, fence wait
}

func (h *host) installTimers() {
	for _, kind := range []struct {
		set, clear string
		repeats    bool
	}{{"setTimeout", "clearTimeout", false}, {"setInterval", "clearInterval", true}} {
		h.function(kind.set, 1, func(args js.Args) js.Value { return h.setTimer(args, kind.repeats) })
		h.function(kind.clear, 0, func(args js.Args) js.Value {
			h.clearTimer(h.active[h.ToInt32(args.At(0))], kind.repeats)
			return nil
		})
	}
}

// setTimer is the "timer initialization steps".
func (h *host) setTimer(args js.Args, repeats bool) js.Value {
	h.need(args, 1)
	callback := args[0]
	if !js.Callable(callback) && !js.Nullish(callback) {
		h.Refuse("a timer whose callback is no function")
	}
	t := &timer{args: args.From(2), delay: float64(max(0, h.ToInt32(args.At(1)))), repeats: repeats}
	if len(args) > 1 && args[1] != js.Number(t.delay) {
		h.Note(step.OddDelay)
		h.MarkOn(step.OddDelay, args[1])
	}
	if len(t.args) > 0 {
		h.Note(step.TimerArguments)
		h.MarkArguments(t.args)
	}
	h.Mark(step.Delay, step.Amount(int(t.delay)))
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
	t.NotBefore, t.Alone, t.wait.task = h.Floor+delay, !repeats, &t.Task
	h.timers.add(&t.wait, exactly(delay))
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
	delete(h.active, t.id)
	h.unlist(t)
	if h.Note(step.ClearTimer); t.repeats != asInterval {
		h.Note(step.ClearOtherKind)
	}
}

func (h *host) unlist(t *timer) {
	h.timers.remove(&t.wait)
	h.timers.remove(&t.fence)
}

func (h *host) runTimer(t *timer) {
	h.unlist(t)
	h.runTask(t.Op, t.depth, func() {
		if t.repeats {
			h.repeatEarly(t)
		}
		if h.drained = false; js.Callable(t.Callback) {
			h.call(func() js.Value {
				h.MarkResult(h.Call(t.Callback, h.Global, t.args...))
				return nil
			})
		}
		switch {
		case h.active[t.id] == nil:
		case !t.repeats:
			delete(h.active, t.id)
		default:
			h.repeat(t)
		}
	})
}

// repeatEarly starts an interval's next run before its callback, as browsers do.
func (h *host) repeatEarly(t *timer) {
	switch {
	case h.Deviates(program.IntervalOnGrid):
		// The next point of the grid can be any time up to a period away, and one
		// within a twentieth of a period is skipped.
		h.timers.add(&t.wait, delays{0, 1.05 * h.clamp(t, &h.nesting)})
	case (t.delay > 0 || h.nesting.carried > earlyNesting) && h.Deviates(program.IntervalFromStart) && h.clamp(t, &h.nesting) > 0:
		h.timers.add(&t.wait, delays{h.clamp(t, &h.nesting), never})
	}
}

func (h *host) repeat(t *timer) {
	if h.drained && !t.wait.listed {
		h.nesting.least = 0
	}
	delay := h.clamp(t, &h.nesting)
	next := h.NewTask(step.Interval, delay, nil, nil)
	// An engine may keep an interval on a fixed grid, so only that bounds it.
	t.Due, t.Serial, t.NotBefore = next.Due, next.Serial, t.NotBefore+t.delay
	if !t.wait.listed {
		h.timers.add(&t.wait, exactly(delay))
	} else if h.Deviations&program.IntervalOnGrid == 0 {
		h.timers.add(&t.fence, delays{never, delay})
	}
	h.Note(step.Repeat)
}
