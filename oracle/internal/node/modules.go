package node

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// readTime is how long the idealised run takes to read a file.
const readTime = 3

func (h *host) installModules() {
	h.modules = map[string]js.Value{"process": h.Get(h.Globals, "process")}
	module := func(name string) *js.Object {
		o := h.NewPartial(name, h.ObjectProto)
		h.modules[name] = o
		return o
	}
	fs, fsPromises, timers, timerPromises := module("fs"), module("fs/promises"), module("timers"), module("timers/promises")
	h.Define(fs, "promises", fsPromises)
	h.Define(timers, "promises", timerPromises)
	h.Method(fs, "readFile", 3, func(_ js.Value, args js.Args) js.Value {
		options, callback := args.At(1), args.At(2)
		if !js.Truthy(callback) {
			callback = options
		}
		h.readFile(args.At(0), options, h.needFunction(callback), js.Null)
		return nil
	})
	h.Method(fsPromises, "readFile", 2, func(_ js.Value, args js.Args) js.Value {
		return h.promise(func(resolve js.Value) { h.readFile(args.At(0), args.At(1), resolve) })
	})
	for name := range strings.FieldsSeq("setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate") {
		h.Define(timers, name, h.Get(h.Globals, name))
	}
	h.Method(timerPromises, "setTimeout", 2, func(_ js.Value, args js.Args) js.Value {
		_, isNumber := args.At(0).(js.Number)
		if len(args) > 2 || !isNumber && args.At(0) != nil {
			h.Refuse("timers/promises with options, or a delay that is no number")
		}
		return h.promise(func(resolve js.Value) {
			h.setTimer(resolve, args.At(0), args.From(1), false)
			h.Note(step.TimerPromise)
		})
	})
	h.Method(timerPromises, "setImmediate", 1, func(_ js.Value, args js.Args) js.Value {
		if len(args) > 1 {
			h.Refuse("timers/promises with options")
		}
		return h.promise(func(resolve js.Value) {
			h.setImmediate(resolve, args)
			h.Note(step.TimerPromise)
		})
	})
	h.Require = func(name string) js.Value {
		found := h.modules[strings.TrimPrefix(name, "node:")]
		if found == nil {
			h.Refuse("the module " + name)
		}
		return found
	}
}

// promise returns a promise, and gives start the function that resolves it.
func (h *host) promise(start func(resolve js.Value)) js.Value {
	p := h.NewPromise()
	start(h.NewFunction("resolve", 1, func(_ js.Value, args js.Args) js.Value { p.Resolve(args.At(0)); return nil }))
	return &p.Object
}

// contents returns what a read with the given options gives: text, or a Buffer.
func (h *host) contents(options js.Value) js.Value {
	const name = "a file's contents"
	encoding := options
	if js.Callable(options) {
		encoding = nil
	} else if o, ok := options.(*js.Object); ok {
		if slices.ContainsFunc(h.Keys(o), func(key string) bool { return key != "encoding" }) {
			h.Refuse("an option of readFile other than the encoding")
		}
		encoding = h.Get(o, "encoding")
	}
	switch encoding {
	case nil, js.Null:
		return h.Opaque(name)
	case js.String("utf8"), js.String("utf-8"), js.String("ascii"), js.String("latin1"), js.String("base64"), js.String("hex"):
	default:
		h.Refuse("this encoding of a file")
	}
	return h.OpaqueOf("string", name)
}

// readFile calls back in some poll phase, with the given arguments and the contents.
// Only the program's own file is known to exist.
func (h *host) readFile(path, options, callback js.Value, before ...js.Value) {
	if path != h.filename {
		h.Refuse("reading any file but __filename")
	}
	contents := h.contents(options)
	var task loop.Task
	task = h.NewTask(step.FileRead, readTime, callback, func() {
		h.Tick(len(h.reads) / scanned)
		h.reads = loop.Remove(h.reads, &task)
		h.enter(pollPhase)
		h.Note(step.FileRead)
		h.callback(func() js.Value { return h.Call(callback, nil, append(before, contents)...) })
	})
	h.reads = append(h.reads, &task)
	h.Note(step.ReadFile)
}
