package node

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// timers holds one list for each duration. Node takes the list that expires first
// and runs all of its timers that are due, so a timer can pass an earlier, shorter
// one if its list has an older expiry.
type timers struct {
	lists []*timerList
	// current is the list that the timers phase is working through.
	current *timerList
	// The timers phase read the clock between began and beganBy, since with nothing else
	// to do the loop may have gone round unseen. Timers started after that must wait.
	began   moment
	beganBy int
	// rearmed is Spun at the end of the last timers phase, from which Node waits at least 1 ms.
	rearmed float64
	// passed holds timers that a longer and later one has overtaken, so they are due.
	passed []*timer
	// Node sets libuv's timer again before the last drain of the phase. A timer started in
	// that drain moves libuv's clock, and before libuv 1.48 the phase then repeats if one is due.
	draining, mayRepeat bool
	// cleared says that a timer was cleared in this timers phase, which leaves libuv's set.
	cleared bool
	// marks is room for findBlocked, which runs on every turn.
	marks []mark
}

// A moment is a point in the run.
type moment struct {
	serial int
	spun   float64
}

type timerList struct {
	duration float64
	timers   []*timer
	// anchor is the earliest start that the list's expiry can be counted from:
	// clearing the first timer leaves the expiry as it was.
	anchor    moment
	idealTime float64
	blocked   bool
}

func (l *timerList) waits() bool { return len(l.timers) > 0 }

type timer struct {
	loop.Task
	object   *js.Object
	list     *timerList // nil unless it is waiting
	start    moment
	deadline float64
	duration float64
	args     js.Args
	// repeats is cleared when the interval is.
	repeats, running bool
}

func (h *host) installTimers() {
	h.timeoutProto = h.NewPartial("Timeout", h.ObjectProto)
	for _, kind := range []struct {
		set, clear string
		repeats    bool
	}{{"setTimeout", "clearTimeout", false}, {"setInterval", "clearInterval", true}} {
		h.Method(h.Globals, kind.set, 2, func(_ js.Value, args js.Args) js.Value {
			return h.setTimer(h.NeedCallable(args.At(0)), args.At(1), args.From(2), kind.repeats).object
		})
		h.Method(h.Globals, kind.clear, 1, func(_ js.Value, args js.Args) js.Value {
			h.clearTimer(args.At(0), kind.repeats)
			return nil
		})
	}
}

func (h *host) setTimer(callback, delay js.Value, args js.Args, repeats bool) *timer {
	t := &timer{object: h.NewObject(h.timeoutProto), duration: 1, args: args, repeats: repeats}
	t.object.Slot = t
	if n := h.ToNumber(delay); n >= 1 && n <= math.MaxInt32 {
		t.duration = math.Trunc(n)
	}
	if delay != nil && delay != js.Number(0) && delay != js.Number(t.duration) {
		h.Note(step.OddDelay)
	}
	if len(args) > 0 {
		h.Note(step.TimerArguments)
	}
	t.Task = h.NewTask(step.Timeout, t.duration, callback, func() { h.runTimer(t) })
	t.start, t.deadline, t.NotBefore = moment{t.Serial, h.Spun}, t.Due, h.Floor+t.duration
	h.mayRepeat = h.mayRepeat || h.draining && (h.cleared || slices.ContainsFunc(h.lists, (*timerList).waits))
	if h.insert(t); repeats {
		t.Op = step.Interval
		h.Note(step.SetInterval)
	} else {
		h.Note(step.SetTimeout)
	}
	return t
}

func (h *host) insert(t *timer) {
	i := slices.IndexFunc(h.lists, func(list *timerList) bool { return list.duration == t.duration })
	if i < 0 {
		i, h.lists = len(h.lists), append(h.lists, &timerList{duration: t.duration, anchor: t.start, idealTime: t.deadline})
	}
	t.list = h.lists[i]
	t.list.timers = append(t.list.timers, t)
}

func (h *host) unlist(t *timer) {
	list := t.list
	t.list, list.timers, h.passed = nil, loop.Remove(list.timers, t), loop.Remove(h.passed, t)
	if !list.waits() && list != h.current {
		h.lists = loop.Remove(h.lists, list)
	}
}

func (h *host) clearTimer(handle js.Value, asInterval bool) {
	t, ok := js.SlotOf[*timer](handle)
	if !ok || t.list == nil && !t.running {
		h.Note(step.ClearNothing)
		return
	}
	if h.Note(step.ClearTimer); (t.Op == step.Interval) != asInterval {
		h.Note(step.ClearOtherKind)
	}
	if t.repeats = false; t.list != nil {
		h.cleared = true
		h.unlist(t)
	}
}

// leaveList ends the work on the current list, whose first timer was not yet due.
func (h *host) leaveList() {
	switch list := h.current; {
	case list == nil:
	case !list.waits():
		h.lists = loop.Remove(h.lists, list)
	default:
		list.anchor, list.idealTime = list.timers[0].start, list.timers[0].deadline
	}
	h.current = nil
}

// inThisPhase reports whether t may run in the timers phase that is under way.
func (h *host) inThisPhase(t *timer) bool {
	return h.phase == timersPhase && t.start.serial < h.beganBy
}

// surelyDue reports whether the next look at the timers must find t due.
func (h *host) surelyDue(t *timer) bool {
	switch h.phase {
	case timersPhase:
		return t.start.serial < h.began.serial && h.began.spun-t.start.spun >= t.duration || slices.Contains(h.passed, t)
	case checkPhase:
		return h.Spun-t.start.spun >= t.duration && h.Spun-h.rearmed >= 1
	default: // the check phase comes first
		return false
	}
}

func (h *host) anySurelyDue() bool {
	return slices.ContainsFunc(h.lists, func(list *timerList) bool { return list.waits() && h.surelyDue(list.timers[0]) })
}

// readyTimers also reports whether one of them has to run before the loop goes on.
func (h *host) readyTimers(ready []*loop.Task) (_ []*loop.Task, mustWait bool) {
	if list := h.current; list != nil && list.waits() && h.surelyDue(list.timers[0]) && !h.AnyTimerOrder {
		return append(ready, &list.timers[0].Task), true
	}
	mustWait = h.anySurelyDue()
	// A timer in a later phase has to wait for the immediates, which are due in this round.
	laterPhase := !mustWait && len(h.immediates) == 0 || h.phase == checkPhase
	repeatedPhase := !mustWait && h.phase == timersPhase && (h.mayRepeat || h.Crowded)
	h.findBlocked()
	for _, list := range h.lists {
		if !list.waits() {
			continue
		}
		if h.AnyTimerOrder {
			for _, t := range list.timers {
				if laterPhase || repeatedPhase || h.inThisPhase(t) {
					ready = append(ready, &t.Task)
				}
			}
			continue
		}
		t := list.timers[0]
		goesOn := list == h.current && h.inThisPhase(t)
		if goesOn || (laterPhase || h.inThisPhase(t)) && !list.blocked {
			if t.Due = t.deadline; t.deadline <= h.Now && goesOn {
				t.Due = math.Inf(-1)
			} else if t.deadline <= h.Now && list != h.current {
				t.Due = list.idealTime
			}
			ready = append(ready, &t.Task)
		} else if repeatedPhase && !list.blocked {
			t.Due = max(t.deadline, h.Now+afterImmediates)
			ready = append(ready, &t.Task)
		}
	}
	return ready, mustWait
}

// A mark is the anchor of a list, or the start of its first timer.
type mark struct {
	at     moment
	list   *timerList
	anchor bool
}

// findBlocked sets for each list whether another surely expires first.
func (h *host) findBlocked() {
	if h.Crowded { // another program's timer may anchor any list
		return
	}
	h.marks = h.marks[:0]
	for _, list := range h.lists {
		if !list.waits() {
			continue
		}
		anchor := list.anchor
		if list == h.current {
			anchor = list.timers[0].start
		}
		h.marks = append(h.marks, mark{anchor, list, true}, mark{list.timers[0].start, list, false})
	}
	slices.SortStableFunc(h.marks, func(a, b mark) int { return a.at.serial - b.at.serial })
	earliest := math.Inf(1) // of the expiries of the first timers so far, were only busy-waits to take time
	for _, m := range h.marks {
		if expiry := m.at.spun + m.list.duration; m.anchor {
			m.list.blocked = earliest < expiry
		} else {
			earliest = min(earliest, expiry)
		}
	}
}

func (h *host) runTimer(t *timer) {
	if list := t.list; list != h.current || !h.inThisPhase(t) {
		h.leaveList()
		h.current = list
	}
	next := h.NewTask(t.Op, t.duration, nil, nil)
	if !h.inThisPhase(t) {
		h.phase, h.began, h.beganBy, h.cleared = timersPhase, moment{next.Serial, h.Spun}, next.Serial, false
	} else if len(h.immediates) == 0 || h.mayRepeat || h.Crowded {
		h.beganBy = next.Serial
	}
	h.unlist(t)
	for _, list := range h.lists {
		if list.waits() && list.duration < t.duration && list.timers[0].start.serial < t.start.serial &&
			!slices.Contains(h.passed, list.timers[0]) {
			h.passed = append(h.passed, list.timers[0])
		}
	}
	h.Note(t.Op)
	// An interval counts from the start of its callback, and rejoins its list before the queues are drained.
	t.start, t.deadline, t.NotBefore = moment{next.Serial, h.Spun}, next.Due, t.NotBefore+t.duration
	t.running, h.draining, h.mayRepeat = true, false, false
	h.callback(func() js.Value {
		c := h.Try(func() js.Value { return h.Call(t.Callback, t.object, t.args...) })
		if t.running, h.draining = false, true; t.repeats {
			t.Serial = next.Serial
			h.insert(t)
			h.Note(step.Repeat)
		}
		if c.Threw() {
			h.Throw(c.Value)
		}
		return nil
	})
}
