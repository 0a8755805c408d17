// Package web is the browser's side of the event loop, after HTML
// (https://html.spec.whatwg.org/multipage/webappapis.html#event-loops) and the
// standards that it builds on. Tasks are in order within a source, and the
// choice between sources is free.
package web

import (
	_ "embed"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// inventory is what real browsers have.
//
//go:embed inventory.txt
var inventory js.Inventory

type host struct {
	*loop.Loop
	protos
	page
}

// protos holds the prototypes of the host's classes.
type protos struct {
	eventTarget, signal, port, response, domException, mutationRecord *js.Object
	event, errorEvent, rejectionEvent, messageEvent, pointerEvent     *js.Object
	text, element, documentProto, htmlDocument                        *js.Object
	nodeList, collection, classList                                   *js.Object
	// elements gives the prototype for each tag.
	elements map[string]*js.Object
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
	// Each of sources is in order, and each of loose is a source of its own.
	sources    [sourceCount][]*loop.Task
	loose      []*loop.Task
	ports      []*port
	frames     frames
	rejections rejections
	observers  observers
	document   *node
	storage    map[string]string
	clicks     int
	// dispatches is whether the program may send events of its own, once that is known.
	dispatches *bool
}

// New returns the web host for a loop.
func New(l *loop.Loop) loop.Host { return &host{Loop: l} }

func (h *host) Install() {
	h.NameGlobal("self")
	h.Accessor(h.Globals, "window", func(js.Value) js.Value { return h.Global }, nil)
	h.Accessor(h.Globals, "name", func(js.Value) js.Value { return js.String(h.name) }, func(_, v js.Value) { h.name = h.ToString(v) })
	for _, install := range []func(){
		h.installTimers, h.installExceptions, h.installEvents, h.installListeners, h.installAborts, h.installMessages,
		h.installFrames, h.installNodes, h.installElements, h.installObservers, h.installFetch, h.installGeolocation,
		h.installStorage,
	} {
		install()
	}
	h.function("reportError", 1, func(args js.Args) js.Value {
		h.need(args, 1)
		h.Report(args[0])
		return nil
	})
	h.Method(h.Globals, "alert", 0, h.Log)
	h.Mirror(inventory)
}

func (h *host) Start(p *program.Program) {
	h.page = page{program: p}
	h.window.object, h.Global.Slot = h.Global, &h.window
	if p.Setup.BeforeLoad {
		h.finishLoading()
	}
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
	e := h.newEvent(h.errorEvent, "error", js.Field{Name: "error", Value: exception})
	e.cancelable, e.isError = true, true
	h.dispatch(e, &h.window)
	h.reporting = false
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
