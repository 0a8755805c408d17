package goja

import (
	"errors"
	"fmt"
	"sync/atomic"

	js "github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// maxCallDepth keeps a runaway recursion from exhausting memory.
const maxCallDepth = 20_000

var helpers = js.MustCompile("harness", harness.Helpers(), false)

// then(callback) would adopt a thenable that the callback returns, and a Go function
// in between would have goja drain its jobs re-entrantly.
var queueMicrotask = js.MustCompile("queueMicrotask", `globalThis.queueMicrotask = (() => {
  const later = async (callback) => { await undefined; try { callback(); } catch {} };
  return function queueMicrotask(callback) {
    if (typeof callback !== 'function') throw new TypeError('queueMicrotask needs a function');
    later(callback);
  };
})()`, true)

// A bundled script is called from a script, since goja drains its jobs differently
// after a call from Go.
const mainName = "loopcheckMain"

var callMain = js.MustCompile("main", mainName+".call(this)", false)

// A native is a function in the form that goja calls with no conversion. Calling a
// JavaScript function in this form drains no jobs, unlike calling a js.Callable.
type native = func(js.FunctionCall) js.Value

// A realm is a runtime with what both event loops need: a trace, and a way to stop.
type realm struct {
	vm      *js.Runtime
	helpers *js.Object
	trace   program.Trace
	// clock is the program's, in milliseconds, and start its value at the beginning.
	clock func() float64
	start float64
	// stopped holds why the run was cut short.
	stopped atomic.Pointer[batch.Failure]
}

func newRealm(vm *js.Runtime) *realm {
	vm.SetMaxCallStackSize(maxCallDepth)
	must(vm.RunProgram(queueMicrotask))
	return &realm{vm: vm, helpers: must(vm.RunProgram(helpers)).ToObject(vm), clock: func() float64 { return 0 }}
}

// must is for the calls that set a runtime up, which fail only when it is stopped.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *realm) set(object *js.Object, name string, value any) { must(0, object.Set(name, value)) }

func (r *realm) helper(name string) native { return r.helpers.Get(name).Export().(native) }

// prepare runs the prelude, and takes the clock that it leaves.
func (r *realm) prepare(prelude *js.Program) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // as when the run is stopped just now
			err = fmt.Errorf("prelude: %v", cause)
		}
	}()
	if prelude != nil {
		if _, err := r.vm.RunProgram(prelude); err != nil {
			return fmt.Errorf("prelude: %w", err)
		}
	}
	clock := r.helper("clock")(js.FunctionCall{}).Export().(native)
	r.clock = func() float64 { return clock(js.FunctionCall{}).ToFloat() }
	return nil
}

func (r *realm) print(text string) {
	if r.stopped.Load() != nil {
		return
	}
	if r.trace.Print(text, r.clock()-r.start); len(r.trace.Lines) > program.MaxLines {
		r.stop(batch.Flood)
	}
}

// stop ends the run. Any goroutine may call it.
func (r *realm) stop(why batch.Failure) {
	r.stopped.CompareAndSwap(nil, &why)
	r.vm.Interrupt(why)
}

func (r *realm) crash(cause any) {
	r.stop(batch.Failure{End: program.Crashed, Detail: fmt.Sprint("panic: ", cause)})
}

// record returns the trace that loop leaves, even if it panics.
func (r *realm) record(loop func()) (trace program.Trace) {
	defer func() {
		if cause := recover(); cause != nil {
			r.crash(cause)
		}
		trace = r.trace
		if why := r.stopped.Load(); why != nil {
			trace.End, trace.Detail = why.End, why.Detail
		}
	}()
	r.trace, r.start = program.Trace{}, r.clock()
	loop()
	return trace
}

// drain calls the prelude's hook for a fake clock, and reports whether to go on.
func (r *realm) drain() bool {
	hook, ok := js.AssertFunction(r.vm.Get(harness.Drain))
	if !ok || r.stopped.Load() != nil {
		return false
	}
	again, err := hook(js.Undefined())
	return err != nil || again.ToBoolean()
}

// A source is compiled JavaScript that holds one plain script, or a bundle.
type source struct {
	code    *js.Program
	bundled bool
}

func compileBundle(chunk batch.Chunk) (source, error) {
	code, err := compile("(function (" + batch.Define + ") {\n" + chunk.Bundle + "\n})")
	if err != nil {
		return source{}, batch.Failure{Detail: err.Error()}
	}
	return source{code, true}, nil
}

func compile(text string) (code *js.Program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	// With source maps on, a comment in a program could have a file read.
	tree, err := js.Parse("program", text, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	return js.CompileAST(tree, false)
}

// load returns a function that runs the script with the given id, and its jobs. An
// uncaught exception ends the script and nothing else.
func (r *realm) load(s source) (start func(id int)) {
	if !s.bundled {
		return func(int) { _, _ = r.vm.RunProgram(s.code) }
	}
	enclosures := map[int64]js.Value{}
	define := func(call js.FunctionCall) js.Value {
		enclosures[call.Argument(0).ToInteger()] = call.Argument(1)
		return js.Undefined()
	}
	call := func(function js.Value, args ...js.Value) (js.Value, error) {
		if callable, ok := js.AssertFunction(function); ok {
			return callable(r.vm.GlobalObject(), args...)
		}
		return nil, errors.New("the bundle lacks a script")
	}
	return func(id int) {
		if len(enclosures) == 0 {
			must(call(must(r.vm.RunProgram(s.code)), r.vm.ToValue(define)))
		}
		r.set(r.vm.GlobalObject(), mainName, must(call(enclosures[int64(id)], r.vm.Get("console"), r.vm.Get("alert"))))
		_, _ = r.vm.RunProgram(callMain)
	}
}

// replay runs a plain script through run. A syntax error is the engine's failure.
func replay(script runners.Script, run func(source) (program.Trace, error)) (program.Trace, error) {
	if script.Setup.Module {
		return program.Trace{End: program.Crashed, Detail: "goja cannot run ES modules"}, nil
	}
	code, err := compile(script.Source)
	if err != nil {
		return program.Trace{End: program.Crashed, Detail: err.Error()}, nil
	}
	return run(source{code: code})
}
