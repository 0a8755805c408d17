package goja

import (
	"fmt"
	"sync/atomic"

	js "github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// maxCallDepth keeps a runaway recursion from exhausting memory.
const maxCallDepth = 20_000

var helpers = js.MustCompile("harness", harness.Helpers(), false)

// then(callback) would adopt a thenable that the callback returns, and a Go function
// in between would have goja drain its jobs re-entrantly.
var queueMicrotask = js.MustCompile("queueMicrotask", `globalThis.queueMicrotask = (() => {
  const { TypeError } = globalThis;
  const later = async (callback) => { await undefined; try { callback(); } catch {} };
  return function queueMicrotask(callback) {
    if (typeof callback !== 'function') throw new TypeError('queueMicrotask needs a function');
    later(callback);
  };
})()`, true)

// A native is a function in the form that goja calls with no conversion. Calling a
// JavaScript function in this form drains no jobs, unlike calling a js.Callable.
type native = func(js.FunctionCall) js.Value

// A realm is a runtime with what both event loops need: a trace, and a way to stop.
type realm struct {
	vm      *js.Runtime
	helpers *js.Object
	show    native // the harness's format
	trace   program.Trace
	// clock is the program's, in milliseconds, and start its value at the beginning.
	clock func() float64
	start float64
	// hook runs the prelude's fake clock, if it has one.
	hook js.Callable
	// stopped holds why the run was cut short.
	stopped atomic.Pointer[batch.Failure]
	// before and after are the footprints before the first bundled script, and after the last.
	before, after footprint
}

// A footprint shows the changes that no feature tells of, such as an assignment to an undeclared name.
type footprint struct {
	globals int
	log     *js.Object
}

func newRealm(vm *js.Runtime) *realm {
	vm.SetMaxCallStackSize(maxCallDepth)
	must(vm.RunProgram(queueMicrotask))
	r := &realm{vm: vm, helpers: must(vm.RunProgram(helpers)).ToObject(vm), clock: func() float64 { return 0 }}
	r.show = r.helper("format")
	return r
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

// prepare runs the prelude, and takes what it leaves before a program can change that.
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
	r.hook, _ = js.AssertFunction(r.vm.Get(batch.Drain))
	r.helper("notePolyfill")(js.FunctionCall{})
	clock := r.helper("clock")(js.FunctionCall{}).Export().(native)
	r.clock = func() float64 { return clock(js.FunctionCall{}).ToFloat() }
	return nil
}

// format returns the printed form of console.log's arguments. The commonest need no JavaScript.
func (r *realm) format(values []js.Value) string {
	text := make([]byte, 0, 64)
	for i, value := range values {
		if i > 0 {
			text = append(text, ' ')
		}
		if !js.IsString(value) && !js.IsUndefined(value) && (!js.IsNumber(value) || value.ToFloat() == 0) {
			value = r.show(js.FunctionCall{Arguments: values[i : i+1]})
		}
		text = append(text, value.String()...)
	}
	return string(text)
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
	if r.before != (footprint{}) { // a plain script's realm is not used again
		r.after = r.footprint()
	}
	return trace
}

func (r *realm) footprint() (f footprint) {
	f.globals = len(r.vm.GlobalObject().GetOwnPropertyNames())
	if console, ok := r.vm.Get("console").(*js.Object); ok {
		f.log, _ = console.Get("log").(*js.Object)
	}
	return f
}

// reusable reports whether the last script ended by itself, and left the realm as it found it.
func (r *realm) reusable() bool { return r.stopped.Load() == nil && r.after == r.before }

// drain calls the prelude's hook for a fake clock, and reports whether to go on.
func (r *realm) drain() bool {
	if r.hook == nil || r.stopped.Load() != nil {
		return false
	}
	again, err := r.hook(js.Undefined())
	return err != nil || again.ToBoolean()
}
