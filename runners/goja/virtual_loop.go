package goja

import (
	"container/heap"
	"math"
	"time"

	js "github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

const (
	// readCost is the milliseconds that pass when a program reads the clock, so
	// that a busy wait ends. A power of two adds up exactly.
	readCost = 1.0 / 64
	// maxTasks is where a loop that takes no real time counts as never idle.
	maxTasks = 2 * program.MaxLines
	// HTML raises a delay to clampDelay once timers are nested beyond clampLevel.
	clampLevel, clampDelay = 5, 4
)

var epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// A virtualLoop gives a runtime HTML's timers, on a clock that jumps to the next one.
// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers
type virtualLoop struct {
	*realm
	now      float64
	stamping bool
	queue    timerQueue
	active   map[int32]*timer
	lastID   int32
	starts   int
	// running is the timer whose callback is on the stack. In a job there is none.
	running *timer
	// task calls running's callback, and then the jobs.
	task js.Callable
}

type timer struct {
	id, delay int32
	repeats   bool
	callback  js.FunctionCall // for Function.prototype.call
	level     int
	due       float64
	order     int
}

func newVirtualLoop() *virtualLoop {
	vm := js.New()
	l := &virtualLoop{realm: newRealm(vm), active: map[int32]*timer{}}
	l.clock = func() float64 { return l.now }
	vm.SetTimeSource(func() time.Time { return epoch.Add(time.Duration(l.read() * float64(time.Millisecond))) })

	global, console, performance := vm.GlobalObject(), vm.NewObject(), vm.NewObject()
	log := vm.ToValue(func(call js.FunctionCall) js.Value {
		l.print(l.format(call.Arguments))
		return js.Undefined()
	})
	for _, name := range []string{"log", "info", "warn", "error", "debug"} {
		l.set(console, name, log)
	}
	l.set(performance, "now", func(js.FunctionCall) js.Value { return vm.ToValue(l.read()) })
	l.set(global, "console", console)
	l.set(global, "alert", log)
	l.set(global, "performance", performance)
	l.set(global, "setTimeout", l.setter(false))
	l.set(global, "setInterval", l.setter(true))
	l.set(global, "clearTimeout", l.clear)
	l.set(global, "clearInterval", l.clear)

	call := log.ToObject(vm).Get("call").Export().(native)
	l.task, _ = js.AssertFunction(vm.ToValue(func(js.FunctionCall) js.Value {
		defer func() { l.running = nil }()
		return call(l.running.callback)
	}))
	return l
}

// usePrelude runs the prelude, if any, and stamps lines with the clock it leaves.
func (l *virtualLoop) usePrelude(prelude *js.Program) error {
	if prelude == nil {
		return nil
	}
	err := l.prepare(prelude)
	programs := l.clock
	l.clock = func() float64 {
		l.stamping = true
		defer func() { l.stamping = false }()
		return programs()
	}
	return err
}

func (l *virtualLoop) read() float64 {
	if !l.stamping {
		l.now += readCost
	}
	return l.now
}

func (l *virtualLoop) setter(repeats bool) native {
	return func(call js.FunctionCall) js.Value {
		t := &timer{repeats: repeats, delay: max(toInt32(call.Argument(1)), 0)}
		l.lastID++
		t.id = l.lastID
		t.callback.This = call.Argument(0)
		t.callback.Arguments = append([]js.Value{l.vm.GlobalObject()}, call.Arguments[min(2, len(call.Arguments)):]...)
		if l.running != nil {
			t.level = l.running.level
		}
		l.active[t.id] = t
		l.arm(t)
		return l.vm.ToValue(t.id)
	}
}

func (l *virtualLoop) arm(t *timer) {
	if t.level > clampLevel {
		t.delay = max(t.delay, clampDelay)
	}
	l.starts++
	t.level, t.due, t.order = t.level+1, l.now+float64(t.delay), l.starts
	heap.Push(&l.queue, t)
}

func (l *virtualLoop) clear(call js.FunctionCall) js.Value {
	delete(l.active, toInt32(call.Argument(0)))
	return js.Undefined()
}

// run runs a script and then its timers, whose uncaught exceptions are dropped.
func (l *virtualLoop) run(script func()) program.Trace {
	l.now = math.Ceil(l.now)
	return l.record(func() {
		script()
		for tasks := 0; l.stopped.Load() == nil && (l.runTimer() || l.drain()); tasks++ {
			if tasks == maxTasks {
				l.stop(batch.Hang)
			}
		}
	})
}

func (l *virtualLoop) runTimer() bool {
	for len(l.queue) > 0 {
		t := heap.Pop(&l.queue).(*timer)
		if l.active[t.id] != t {
			continue
		}
		l.now, l.running = max(l.now, t.due), t
		_, _ = l.task(js.Undefined())
		if t.repeats && l.active[t.id] == t {
			l.arm(t)
		} else {
			delete(l.active, t.id)
		}
		return true
	}
	return false
}

// toInt32 converts as Web IDL does for a long.
func toInt32(value js.Value) int32 {
	number := value.ToNumber().ToFloat()
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 0
	}
	return int32(int64(math.Mod(number, 1<<32)))
}

// A timerQueue is a heap, by deadline and then by order of starting.
type timerQueue []*timer

func (q timerQueue) Len() int      { return len(q) }
func (q timerQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *timerQueue) Push(t any)   { *q = append(*q, t.(*timer)) }

func (q timerQueue) Less(i, j int) bool {
	return q[i].due < q[j].due || q[i].due == q[j].due && q[i].order < q[j].order
}

func (q *timerQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
