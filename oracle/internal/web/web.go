// Package web is the browser's side of the event loop, after HTML
// (https://html.spec.whatwg.org/multipage/webappapis.html#event-loops) and the
// standards that it builds on. Tasks are in order within a source, and the
// choice between sources is free.
package web

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

type host struct {
	*loop.Loop
	protos
	page
}

// protos holds the prototypes of the host's classes.
type protos struct {
	eventTarget, event, signal, port, response, nodeList, classList *js.Object
	element, text, documentProto                                    *js.Object
}

// page is what each program starts afresh.
type page struct {
	program *program.Program
	window  target
	name    string
	// scripts counts the scripts and callbacks on the stack.
	scripts   int
	reporting bool
	// drained says that microtasks have run since it was last cleared.
	drained bool

	timers, signalTimers timerList
	nesting              nesting
	active               map[int32]*timer
	// domTasks and messages are sources, and each of loose is a source of its own.
	domTasks, messages, loose []*loop.Task
	ports                     []*port
	frames                    frames
	rejections                rejections
	observers                 observers
	document                  *node
	storage                   map[string]string
	clicks                    int
}

// New returns the web host for a loop.
func New(l *loop.Loop) loop.Host { return &host{Loop: l} }

func (h *host) Install() {
	h.NameGlobal("self")
	h.Accessor(h.Globals, "window", func(js.Value) js.Value { return h.Global }, nil)
	h.Accessor(h.Globals, "name", func(js.Value) js.Value { return js.String(h.name) }, func(_, v js.Value) { h.name = h.ToString(v) })
	for _, install := range []func(){
		h.installTimers, h.installEvents, h.installAborts, h.installMessages, h.installFrames, h.installNodes,
		h.installElements, h.installObservers, h.installFetch, h.installGeolocation, h.installStorage,
	} {
		install()
	}
	h.Method(h.Globals, "reportError", 1, func(_ js.Value, args js.Args) js.Value { h.Report(args.At(0)); return nil })
	h.Method(h.Globals, "alert", 0, h.Log)
	h.lackGlobals()
}

func (h *host) Start(p *program.Program) {
	h.page = page{program: p}
	h.window.object, h.Global.Slot = h.Global, &h.window
	h.scripts++
	if p.Setup.Module {
		h.RunModule(p, func(c js.Completion) {
			if c.Threw() {
				h.Report(c.Value)
			}
		})
	} else if c := h.Try(func() js.Value { h.RunScript(p); return nil }); c.Threw() {
		h.Report(c.Value)
	}
	h.scripts--
	h.checkpoint()
}

func (h *host) Ready(ready []*loop.Task) []*loop.Task {
	if ready = h.signalTimers.ready(h.readyPorts(ready)); h.AnyTimerOrder {
		ready = h.timers.all(ready)
	} else {
		ready = h.timers.ready(ready)
	}
	for _, source := range [...][]*loop.Task{h.domTasks, h.messages} {
		ready = append(ready, source[:min(1, len(source))]...)
	}
	ready = append(ready, h.loose...)
	if len(h.frames.callbacks) > 0 {
		h.frames.task.Callback = h.frames.callbacks[0].callback
		ready = append(ready, &h.frames.task)
	}
	if len(ready) == 0 && h.clicks < len(h.program.Setup.Clicks) {
		ready = append(ready, h.nextClick())
	}
	return ready
}

func (h *host) Pending() ([]*loop.Task, []loop.Job) {
	tasks := h.timers.all(h.signalTimers.all(slices.Concat(h.domTasks, h.messages, h.loose)))
	for _, p := range h.ports {
		tasks = append(tasks, p.queue...)
	}
	if len(h.frames.callbacks) > 0 {
		tasks = append(tasks, &h.frames.task)
	}
	return tasks, nil
}

// queue adds a task to a source.
func (h *host) queue(source *[]*loop.Task, op step.Op, delay float64, callback js.Value, run func()) *loop.Task {
	var task loop.Task
	task = h.NewTask(op, delay, callback, func() {
		*source = loop.Remove(*source, &task)
		h.runTask(op, nesting{}, run)
	})
	*source = append(*source, &task)
	return &task
}

func (h *host) runTask(op step.Op, depth nesting, run func()) {
	h.nesting = depth
	h.Note(op)
	run()
	h.checkpoint()
}

// checkpoint is "perform a microtask checkpoint".
func (h *host) checkpoint() {
	if !h.Draining {
		h.drained = h.Drain() || h.drained
		h.notifyAboutRejections()
	}
}

// call calls a program's callback as Web IDL does. If that leaves the stack empty
// a checkpoint follows, and only then is an exception reported.
func (h *host) call(callback func() js.Value) {
	outermost := h.scripts == 0 && !h.Draining
	if h.scripts++; outermost {
		h.BeginCallback()
	}
	c := h.Try(callback)
	early := c.Threw() && (!outermost || h.window.listensTo("error") && h.Deviates(program.ErrorBeforeMicrotasks))
	if early {
		h.Report(c.Value)
	}
	if h.scripts--; outermost {
		h.checkpoint()
	}
	if c.Threw() && !early {
		h.Report(c.Value)
	}
}

func (h *host) callFunction(f, this js.Value, args ...js.Value) {
	h.call(func() js.Value { return h.Call(f, this, args...) })
}

// Report is "report an exception".
func (h *host) Report(exception js.Value) {
	if h.Note(step.Uncaught); h.reporting {
		return
	}
	h.reporting = true
	e := h.newEvent("error", js.Field{Name: "error", Value: exception})
	e.cancelable, e.isError = true, true
	h.dispatch(e, &h.window)
	h.reporting = false
}

// option reads a member of a dictionary argument.
func (h *host) option(options js.Value, name string) js.Value {
	if js.Nullish(options) {
		return nil
	}
	return h.Get(options, name)
}

// getter defines a read-only attribute of the objects with the given kind of state.
func getter[T any](h *host, proto *js.Object, name string, get func(T) js.Value) {
	h.Accessor(proto, name, func(this js.Value) js.Value { return get(js.This[T](h.Machine, this)) }, nil)
}

// method defines a method of the objects with the given kind of state.
func method[T any](h *host, proto *js.Object, name string, call func(T, js.Args) js.Value) {
	h.Method(proto, name, 0, func(this js.Value, args js.Args) js.Value { return call(js.This[T](h.Machine, this), args) })
}

// action defines a method that returns undefined.
func action[T any](h *host, proto *js.Object, name string, call func(T, js.Args)) {
	method(h, proto, name, func(slot T, args js.Args) js.Value { call(slot, args); return nil })
}

// newPartial returns an object of a class that programs only read.
func (h *host) newPartial(class string, fields ...js.Field) *js.Object {
	o := h.NewPartial(class, h.ObjectProto)
	for _, field := range fields {
		h.Define(o, field.Name, field.Value)
	}
	return o
}

// mentions reports whether any name or string in the program contains the given words.
func (h *host) mentions(words string) (found bool) {
	h.program.Inspect(func(n program.Syntax) bool {
		var text string
		switch n := n.(type) {
		case *program.String:
			text = n.Value
		case *program.Template:
			text = strings.Join(n.Texts, "")
		case *program.Ident:
			text = n.Name
		case *program.Member:
			text = n.Name
		}
		found = found || strings.Contains(text, words)
		return !found
	})
	return found
}
