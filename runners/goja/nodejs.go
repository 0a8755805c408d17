package goja

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	js "github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/console"
	"github.com/dop251/goja_nodejs/eventloop"
	"github.com/dop251/goja_nodejs/require"
	"github.com/dop251/goja_nodejs/util"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

const (
	// loopsPerCore is high because a loop on the real clock mostly waits.
	loopsPerCore = 96
	// A loop is stuck when, with no timer left or all long due, it has answered so many pings and
	// still not ended. That is found much sooner than a timeout could safely be.
	pingEvery               = 20 * time.Millisecond
	chunkPings, replayPings = 25, 100
)

// NewNodeJS returns a runner for the stock event loop and console of
// github.com/dop251/goja_nodejs, on the real clock.
func NewNodeJS(options runners.Options) (runners.Runner, error) {
	loops := loopsPerCore * batch.Cores(options.Jobs)
	info := runners.Info{
		Name: "goja-nodejs", Version: moduleVersion("github.com/dop251/goja_nodejs"), Host: program.Web,
		Deviations: program.UnknownEngine, BatchSize: 128, Width: 4 * batch.Cores(options.Jobs),
	}
	return open(info, options, loops, func(prelude *js.Program) batch.Engine {
		return stockEngine{prelude, semaphore.NewWeighted(int64(loops))}
	})
}

type stockEngine struct {
	prelude *js.Program
	loops   *semaphore.Weighted
}

func (stockEngine) Close() error { return nil }

// Lane keeps chunks small, since the runtime of each script loads the whole bundle.
func (stockEngine) Lane(runners.Script) batch.Lane { return batch.Lane{Size: 8} }

func (e stockEngine) Run(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	bundle, err := compileBundle(chunk)
	if err != nil {
		return nil, err
	}
	traces := make([]program.Trace, len(chunk.IDs))
	group, ctx := errgroup.WithContext(ctx)
	for i, id := range chunk.IDs {
		group.Go(func() (err error) {
			traces[i], err = e.run(ctx, bundle, id, chunkPings)
			return err
		})
	}
	return traces, group.Wait()
}

func (e stockEngine) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return replay(script, func(plain source) (program.Trace, error) { return e.run(ctx, plain, 0, replayPings) })
}

func (e stockEngine) run(ctx context.Context, code source, id int, stuckAfter int32) (program.Trace, error) {
	if err := e.loops.Acquire(ctx, 1); err != nil {
		return program.Trace{}, err
	}
	defer e.loops.Release(1)
	loop := newStockLoop()
	done := make(chan struct{})
	defer close(done)
	go loop.watch(ctx, done, stuckAfter)

	if err := loop.prepare(e.prelude); err != nil {
		loop.events.Terminate()
		return program.Trace{}, err
	}
	return loop.record(func() {
		loop.helper("announceWaits")(js.FunctionCall{Arguments: []js.Value{loop.vm.ToValue(loop.expect)}})
		loop.events.Run(func(*js.Runtime) { loop.load(code)(id) })
		for again := true; again; {
			loop.events.Run(func(*js.Runtime) {
				if again = loop.drain(); loop.stopped.Load() != nil {
					loop.events.StopNoWait()
				}
			})
		}
		loop.events.Terminate()
	}), nil
}

// A stockLoop is one of goja_nodejs's event loops, for one script.
type stockLoop struct {
	*realm
	events *eventloop.EventLoop
	// overdue is when the last timer should have run.
	overdue atomic.Pointer[time.Time]
	// pings counts those answered since a timer last did anything.
	pings atomic.Int32
	waits int
	// timers counts those that have neither run nor been cleared.
	timers atomic.Int64
}

func newStockLoop() *stockLoop {
	l := &stockLoop{}
	l.overdue.Store(new(time.Now()))
	registry := require.NewRegistry(require.WithLoader(func(string) ([]byte, error) {
		return nil, require.ModuleFileDoesNotExistError
	}))
	registry.RegisterNativeModule(console.ModuleName, console.RequireWithPrinter(printer(func(text string) { l.print(text) })))
	l.events = eventloop.NewEventLoop(eventloop.WithRegistry(registry))
	l.events.Run(func(vm *js.Runtime) {
		l.realm = newRealm(vm)
		l.helper("supplyPerformance")(js.FunctionCall{})
		global := vm.GlobalObject()
		l.set(require.Require(vm, util.ModuleName).ToObject(vm), "format", l.helpers.Get("format"))
		l.set(global, "alert", vm.Get("console").ToObject(vm).Get("log"))
		for _, name := range []string{"clearTimeout", "clearInterval", "clearImmediate"} {
			l.set(global, name, l.guard(vm.Get(name)))
		}
	})
	return l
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
	for ticker := time.Tick(pingEvery); ; {
		select {
		case <-done:
			return
		case <-ticker:
		}
		late := time.Since(*l.overdue.Load())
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
