package goja

import (
	"errors"
	"fmt"

	js "github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// A bundled script is called from a script, since goja drains its jobs differently
// after a call from Go.
const mainName = "loopcheckMain"

var callMain = js.MustCompile("main", mainName+".call(this)", false)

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
		if r.before == (footprint{}) {
			r.before = r.footprint()
		}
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
