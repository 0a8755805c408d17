package goja

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	js "github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/console"
	"github.com/dop251/goja_nodejs/eventloop"
	"github.com/dop251/goja_nodejs/require"
	"github.com/dop251/goja_nodejs/util"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// A loop is stuck when, with no timer left or all long due, it has answered so many pings and
// still not ended. That is found much sooner than a timeout could safely be.
const (
	pingEvery               = 20 * time.Millisecond
	chunkPings, replayPings = 25, 100
)

// A stockLoop is one of goja_nodejs's event loops, which runs one script at a time.
type stockLoop struct {
	*realm
	events *eventloop.EventLoop
	// overdue is when the last timer should have run.
	overdue atomic.Pointer[time.Time]
	// grace is how long the script is known to wait, during which the loop is not stuck.
	grace time.Duration
	// pings counts those answered since a timer last did anything.
	pings atomic.Int32
	// timers counts those that have neither run nor been cleared.
	timers atomic.Int64
	// waits counts this script's calls of expect, and runs the scripts so far.
	waits, runs int
}

func newStockLoop() *stockLoop {
	l := &stockLoop{}
	registry := require.NewRegistry(require.WithLoader(func(string) ([]byte, error) {
		return nil, require.ModuleFileDoesNotExistError
	}))
	registry.RegisterNativeModule(console.ModuleName, console.RequireWithPrinter(printer(func(text string) { l.print(text) })))
	l.events = eventloop.NewEventLoop(eventloop.WithRegistry(registry))
	l.events.Run(func(vm *js.Runtime) {
		l.realm = newRealm(vm)
		l.helper("supplyPerformance")(js.FunctionCall{})
		global := vm.GlobalObject()
		l.set(require.Require(vm, util.ModuleName).ToObject(vm), "format", func(call js.FunctionCall) js.Value {
			return vm.ToValue(l.format(call.Arguments))
		})
		l.set(global, "alert", vm.Get("console").ToObject(vm).Get("log"))
		for _, name := range []string{"clearTimeout", "clearInterval", "clearImmediate"} {
			l.set(global, name, l.guard(vm.Get(name)))
		}
	})
	return l
}

// run runs a script, and first the prelude if the loop is new.
func (l *stockLoop) run(ctx context.Context, prelude *js.Program, code source, id int, stuckAfter int32) (program.Trace, error) {
	l.overdue.Store(new(time.Now()))
	l.pings.Store(0)
	l.waits = 0
	var watching sync.WaitGroup
	done := make(chan struct{})
	watching.Go(func() { l.watch(ctx, done, stuckAfter) })
	defer watching.Wait()
	defer close(done)

	if l.runs++; l.runs == 1 {
		if err := l.prepare(prelude); err != nil {
			l.events.Terminate()
			return program.Trace{}, err
		}
	}
	return l.record(func() {
		if l.runs == 1 {
			l.helper("announceWaits")(js.FunctionCall{Arguments: []js.Value{l.vm.ToValue(l.expect)}})
		}
		l.events.Run(func(*js.Runtime) { l.load(code)(id) })
		for again := true; again; {
			l.events.Run(func(*js.Runtime) {
				if again = l.drain(); l.stopped.Load() != nil {
					l.events.StopNoWait()
				}
			})
		}
		l.events.Terminate()
	}), nil
}

// clean reports whether the last script ended with nothing left, by our count and by the loop's own.
func (l *stockLoop) clean() bool {
	return l.reusable() && l.timers.Load() == 0 && l.events.Stop() == 0
}

// guard turns a Go panic in function into a crash, before it unwinds the loop. A loop
// that has been unwound cannot be terminated, and its goroutines would leak.
func (l *stockLoop) guard(function js.Value) native {
	call := function.ToObject(l.vm).Get("call").Export().(native)
	return func(given js.FunctionCall) (result js.Value) {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case runtime.Error:
				l.crash(cause)
				l.events.StopNoWait()
				result = js.Undefined()
			default:
				panic(cause) // a JavaScript exception
			}
		}()
		return call(js.FunctionCall{This: function, Arguments: append([]js.Value{given.This}, given.Arguments...)})
	}
}

// expect is told of each timer that is set, runs or is cleared: see announceWaits in the harness.
func (l *stockLoop) expect(call js.FunctionCall) js.Value {
	l.waits++
	if wait := time.Duration(call.Argument(0).ToInteger()) * time.Millisecond; batch.Excused(l.waits, wait) {
		l.overdue.Store(new(time.Now().Add(wait)))
	}
	l.timers.Store(call.Argument(1).ToInteger())
	l.pings.Store(0)
	return js.Undefined()
}

// watch stops the loop if it is stuck or ctx ends, and goes on stopping it until done.
func (l *stockLoop) watch(ctx context.Context, done <-chan struct{}, stuckAfter int32) {
	var pinging atomic.Bool
	graceEnds := time.Now().Add(l.grace)
	for ticker := time.Tick(pingEvery); ; {
		select {
		case <-done:
			return
		case <-ticker:
		}
		late := min(time.Since(*l.overdue.Load()), time.Since(graceEnds))
		switch {
		case ctx.Err() != nil || l.stopped.Load() != nil || l.pings.Load() >= stuckAfter || late > batch.ReplayPatience:
			l.stop(batch.Hang)
			l.events.StopNoWait()
		case (l.timers.Load() == 0 || late > 0) && !pinging.Swap(true):
			l.events.RunOnLoop(func(*js.Runtime) {
				l.pings.Add(1)
				pinging.Store(false)
			})
		}
	}
}

// A printer is a console.Printer that treats all levels alike.
type printer func(string)

func (p printer) Log(text string)   { p(text) }
func (p printer) Warn(text string)  { p(text) }
func (p printer) Error(text string) { p(text) }
