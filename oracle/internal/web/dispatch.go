package web

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

func (h *host) dispatchEvent(at holder, args js.Args) js.Value {
	e := js.This[*event](h.Machine, args.At(0))
	if e.phase != notDispatched || e.blank {
		h.Throw(h.newException(invalidStateError))
	}
	e.trusted = false
	h.Note(step.Dispatch)
	h.dispatch(e, at)
	return js.Bool(!e.cancelled)
}

func (h *host) dispatch(e *event, at holder) { h.dispatchAs(e, at, at.asTarget().object) }

// dispatchAs follows https://dom.spec.whatwg.org/#concept-event-dispatch. Listeners see shown as the target.
func (h *host) dispatchAs(e *event, at holder, shown *js.Object) {
	path := []*target{at.asTarget()}
	for n, _ := at.(*node); n != nil; n = n.parent {
		if n.parent != nil {
			path = append(path, &n.parent.target)
		} else if n == h.document && e.kind != "load" {
			path = append(path, &h.window)
		}
	}
	e.target = shown
	for _, t := range slices.Backward(path[1:]) {
		h.invoke(e, t, capturing, capturingOnly)
	}
	if _, inTree := at.(*node); !inTree && path[0].captures(e.kind) && h.Deviates(program.CaptureNotFirst) {
		h.invoke(e, path[0], atTarget, bothKinds)
	} else {
		h.invoke(e, path[0], atTarget, capturingOnly)
		h.invoke(e, path[0], atTarget, plainOnly)
	}
	for _, t := range path[1:] {
		if e.bubbles {
			h.invoke(e, t, bubbling, plainOnly)
		}
	}
	e.phase, e.current, e.stopped, e.stoppedNow = notDispatched, nil, false, false
}

func capturingOnly(l *listener) bool { return l.capture }
func plainOnly(l *listener) bool     { return !l.capture }
func bothKinds(*listener) bool       { return true }

// invoke runs one target's listeners for one pass of a dispatch.
func (h *host) invoke(e *event, t *target, phase phase, takes func(*listener) bool) {
	h.Tick(1 + len(t.listeners))
	if e.stopped {
		return
	}
	e.phase, e.current = phase, t.object
	for _, l := range t.listeners {
		if l.kind != e.kind || !takes(l) || l.removed || e.stoppedNow {
			continue
		}
		if l.once {
			h.removeListener(t, l)
		}
		if !e.trusted || e.kind == "click" {
			h.Note(step.Listener)
		}
		e.inPassive = l.passive
		h.call(func() js.Value {
			defer h.EnterListener()()
			h.notify(l, e)
			return nil
		})
		e.inPassive = false
	}
}

func (h *host) notify(l *listener, e *event) {
	switch {
	case !l.handler && js.Callable(l.callback):
		h.Call(l.callback, e.current, e.object)
	case !l.handler:
		h.Invoke(l.callback, "handleEvent", e.object)
	case !js.Callable(l.callback):
	case e.isError:
		message, file := h.OpaqueOf("string", "onerror's message"), h.OpaqueOf("string", "onerror's file")
		line, column := h.OpaqueOf("number", "onerror's line"), h.OpaqueOf("number", "onerror's column")
		if h.Call(l.callback, e.current, message, file, line, column, h.Get(e.object, "error")) == js.Bool(true) {
			e.cancel()
		}
	case h.Call(l.callback, e.current, e.object) == js.Bool(false):
		e.cancel()
	}
}
