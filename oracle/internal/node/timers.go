package node

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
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
	draining, clockMoved bool
	// cleared says that a timer was cleared in this timers phase, which leaves libuv's set.
	cleared bool
	// dropped says that the current list was emptied by clearing, which takes it out of Node's queue.
	dropped bool
	// stale says that a timer was ever cleared or refreshed, so that Node may wake for nothing.
	stale bool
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
	object                    *js.Object
	list                      *timerList // nil unless it is waiting
	start                     moment
	deadline                  float64
	duration                  float64
	args                      js.Args
	repeats, running, cleared bool
}

func (h *host) installTimers() {
	h.timeoutProto = h.NewPartial("Timeout", h.ObjectProto)
	for _, kind := range []struct {
		set, clear string
		repeats    bool
	}{{"setTimeout", "clearTimeout", false}, {"setInterval", "clearInterval", true}} {
		h.Method(h.Globals, kind.set, 2, func(_ js.Value, args js.Args) js.Value {
			return h.setTimer(h.needFunction(args.At(0)), args.At(1), args.From(2), kind.repeats).object
		})
		h.Method(h.Globals, kind.clear, 1, func(_ js.Value, args js.Args) js.Value {
			h.clearTimer(args.At(0), kind.repeats)
			return nil
		})
	}
	h.Method(h.timeoutProto, "refresh", 0, func(this js.Value, _ js.Args) js.Value {
		t, ok := js.SlotOf[*timer](this)
		if !ok {
			h.Refuse("refresh of what is no timer")
		}
		h.refresh(t)
		return this
	})
}

func (h *host) setTimer(callback, delay js.Value, args js.Args, repeats bool) *timer {
	t := &timer{object: h.NewObject(h.timeoutProto), duration: 1, args: args, repeats: repeats}
	t.object.Slot = t
	if n := h.ToNumber(delay); n >= 1 && n <= math.MaxInt32 {
		t.duration = math.Trunc(n)
	}
	if delay != nil && delay != js.Number(0) && delay != js.Number(t.duration) {
		h.Note(step.OddDelay)
		h.MarkOn(step.OddDelay, delay)
	}
	if len(args) > 0 {
		h.Note(step.TimerArguments)
		h.MarkArguments(args)
	}
	h.Mark(step.Delay, step.Amount(int(t.duration)))
	t.Task = h.NewTask(step.Timeout, t.duration, callback, func() { h.runTimer(t) })
	h.start(t, moment{t.Serial, h.Spun})
	if repeats {
		t.Op = step.Interval
		h.Note(step.SetInterval)
	} else {
		h.Note(step.SetTimeout)
	}
	return t
}

// refresh starts a timer again, even one that has run. Its list keeps the old expiry.
func (h *host) refresh(t *timer) {
	if t.cleared {
		return
	}
	if t.list != nil {
		if h.draining && t.list == h.current && t == t.list.timers[0] && h.inThisPhase(t) {
			h.Refuse("refresh of a timer that Node may have taken up already")
		}
		h.stale = true
		h.detach(t)
	}
	h.start(t, h.newMoment())
	h.Note(step.SetTimeout)
}

func (h *host) newMoment() moment {
	return moment{h.NewTask(step.Timeout, 0, nil, nil).Serial, h.Spun}
}

func (h *host) start(t *timer, now moment) {
	t.start, t.Serial = now, now.serial
	t.Due, t.deadline, t.NotBefore = h.Now+t.duration, h.Now+t.duration, h.Floor+t.duration
	if h.draining && (h.cleared || slices.ContainsFunc(h.lists, (*timerList).waits)) {
		h.clockMoved = true
	}
	h.insert(t)
}

func (h *host) insert(t *timer) {
	h.Tick(len(h.lists) / 4)
	i := slices.IndexFunc(h.lists, func(list *timerList) bool { return list.duration == t.duration })
	if i < 0 {
		i, h.lists = len(h.lists), append(h.lists, &timerList{duration: t.duration, anchor: t.start, idealTime: t.deadline})
	}
	t.list = h.lists[i]
	t.list.timers = append(t.list.timers, t)
}

// detach takes a timer out of its list, which stays.
func (h *host) detach(t *timer) {
	if t != t.list.timers[0] {
		h.Tick(len(t.list.timers) / scanned)
	}
	h.Tick((len(h.lists) + len(h.passed)) / scanned)
	t.list.timers, h.passed = loop.Remove(t.list.timers, t), loop.Remove(h.passed, t)
	t.list = nil
}

func (h *host) unlist(t *timer) {
	list := t.list
	h.detach(t)
	if !list.waits() && list != h.current {
		h.lists = loop.Remove(h.lists, list)
	}
}

func (h *host) clearTimer(handle js.Value, asInterval bool) {
	t, ok := js.SlotOf[*timer](handle)
	if ok {
		t.cleared = true
	}
	if !ok || t.list == nil && !t.running {
		h.Note(step.ClearNothing)
		return
	}
	h.Note(step.ClearTimer)
	if t.repeats != asInterval {
		h.Note(step.ClearOtherKind)
	}
	if t.list != nil {
		h.cleared, h.stale = true, true
		h.unlist(t)
	}
	if h.current != nil && h.current.duration == t.duration && !h.current.waits() {
		h.dropped = true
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

// mustGoOn reports whether the current list surely has another timer to run.
func (h *host) mustGoOn() bool {
	list := h.current
	return list != nil && list.waits() && h.surelyDue(list.timers[0])
}

// mayRepeat reports whether libuv may run the timers again before it polls. In a shared
// process, another program's timer may be what moves the clock.
func (h *host) mayRepeat() bool {
	return h.phase == timersPhase && (h.clockMoved || h.Crowded) && h.Deviates(program.TimersPhaseRepeats)
}

// readyTimers also reports whether one of them has to run before the loop goes on.
func (h *host) readyTimers(ready []*loop.Task) (_ []*loop.Task, mustWait bool) {
	if h.mustGoOn() && !h.AnyTimerOrder {
		return append(ready, &h.current.timers[0].Task), true
	}
	h.Tick(len(h.lists) * (4 + len(h.passed)/scanned))
	mustWait = h.anySurelyDue()
	// A timer in a later phase has to wait for the immediates, which are due in this round.
	laterPhase := !mustWait && len(h.immediates) == 0 || h.phase == checkPhase
	repeatedPhase := !mustWait && !laterPhase && h.mayRepeat()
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

// lookAtTimers notes that a timers phase is under way: a new one, or what may be the same.
func (h *host) lookAtTimers(now moment, isNew bool) {
	if isNew {
		h.phase, h.began, h.beganBy, h.cleared = timersPhase, now, now.serial, false
	} else if len(h.immediates) == 0 || h.mayRepeat() {
		h.beganBy = now.serial
	}
}

func (h *host) runTimer(t *timer) {
	isNew := !h.inThisPhase(t)
	if isNew || t.list != h.current {
		h.leaveList()
		h.current = t.list
	}
	now := h.newMoment()
	h.lookAtTimers(now, isNew)
	h.unlist(t)
	h.Tick(len(h.lists) * (1 + len(h.passed)/scanned))
	for _, list := range h.lists {
		if list.waits() && list.duration < t.duration && list.timers[0].start.serial < t.start.serial &&
			!slices.Contains(h.passed, list.timers[0]) {
			h.passed = append(h.passed, list.timers[0])
		}
	}
	h.Note(t.Op)
	// An interval counts from the start of its callback, and rejoins its list before the queues are drained.
	deadline, notBefore := h.Now+t.duration, t.NotBefore+t.duration
	t.running, h.draining, h.clockMoved, h.dropped = true, false, false, false
	threw := h.callback(func() js.Value {
		c := h.Try(func() js.Value { return h.Call(t.Callback, t.object, t.args...) })
		t.running, h.draining = false, true
		if t.repeats && !t.cleared {
			if t.list != nil { // it has refreshed itself
				h.detach(t)
			}
			t.start, t.Serial, t.deadline, t.NotBefore = now, now.serial, deadline, notBefore
			h.insert(t)
			h.Note(step.Repeat)
		}
		if c.Threw() {
			h.Throw(c.Value)
		}
		return nil
	})
	if threw && h.skipped != nil {
		h.skipped.byTimer = true
	}
}
