package web

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A target is an EventTarget: https://dom.spec.whatwg.org/#events
type target struct {
	object    *js.Object
	listeners []*listener
}

// A holder is the state of any object that is an EventTarget.
type holder interface{ asTarget() *target }

func (t *target) asTarget() *target { return t }

type listener struct {
	kind     string
	callback js.Value
	// handler marks the listener of an on… attribute.
	capture, once, passive, handler, removed bool
}

func (t *target) listensTo(kind string) bool {
	return slices.ContainsFunc(t.listeners, func(l *listener) bool { return l.kind == kind })
}

// captures reports whether a kind of event has a capturing listener.
func (t *target) captures(kind string) bool {
	return slices.ContainsFunc(t.listeners, func(l *listener) bool { return l.kind == kind && l.capture })
}

func (h *host) findListener(t *target, like listener) *listener {
	h.Tick(len(t.listeners))
	for _, l := range t.listeners {
		if l.kind == like.kind && l.handler == like.handler && (l.handler || l.callback == like.callback && l.capture == like.capture) {
			return l
		}
	}
	return nil
}

func (h *host) addListener(to holder, l *listener) {
	h.needModelled(to, l.kind)
	t := to.asTarget()
	h.Spend(4)
	if t == &h.window {
		h.rejections.noteListener(h, l.kind)
	}
	t.listeners = append(t.listeners, l)
	h.markListener(l)
}

func (h *host) markListener(l *listener) {
	if l.capture {
		h.Mark(step.CaptureListener, 0)
	}
	if l.once {
		h.Mark(step.OnceListener, 0)
	}
	if l.handler {
		h.Mark(step.HandlerProperty, 0)
	}
}

// removeListener leaves the old list whole, for a dispatch that is under way.
func (h *host) removeListener(t *target, l *listener) {
	if l != nil && !l.removed {
		h.Tick(len(t.listeners))
		l.removed, t.listeners = true, loop.Remove(slices.Clone(t.listeners), l)
	}
}

func (h *host) targetOf(this js.Value) holder {
	if js.Nullish(this) {
		return &h.window
	}
	return js.This[holder](h.Machine, this)
}

func (h *host) installListeners() {
	var class *js.Object
	class, h.eventTarget = h.HostClass("EventTarget", h.ObjectProto, func(o *js.Object, _ js.Args) { o.Slot = &target{object: o} })
	define := func(name string, required int, call func(holder, js.Args) js.Value) {
		h.Method(h.eventTarget, name, required, func(this js.Value, args js.Args) js.Value {
			h.need(args, required)
			return call(h.targetOf(this), args)
		})
	}
	define("addEventListener", 2, h.addEventListener)
	define("removeEventListener", 2, h.removeEventListener)
	define("dispatchEvent", 1, h.dispatchEvent)
	js.Complete(class, h.eventTarget)
	h.InheritGlobals(h.eventTarget)
	h.handlers(h.Globals, "error", "unhandledrejection", "rejectionhandled", "message", "load")
}

func (h *host) listenerFrom(args js.Args) (l listener, options *js.Object) {
	l = listener{kind: h.ToString(args.At(0)), callback: args.At(1), capture: js.Truthy(args.At(2))}
	if _, ok := l.callback.(*js.Object); !ok && !js.Nullish(l.callback) {
		h.ThrowTypeError()
	}
	if options, _ = args.At(2).(*js.Object); options != nil {
		l.capture = js.Truthy(h.Get(options, "capture"))
	}
	return l, options
}

func (h *host) addEventListener(to holder, args js.Args) js.Value {
	t := to.asTarget()
	l, options := h.listenerFrom(args)
	var s *signal
	l.passive = h.passiveByDefault(to, l.kind)
	if options != nil {
		l.once = js.Truthy(h.Get(options, "once"))
		if given := h.Get(options, "passive"); given != nil {
			l.passive = js.Truthy(given)
		}
		if given := h.Get(options, "signal"); given != nil {
			s = js.This[*signal](h.Machine, given)
		}
	}
	h.Mark(step.AddListener, 0)
	if js.Nullish(l.callback) || h.findListener(t, l) != nil || s != nil && s.aborted() {
		return nil
	}
	if h.addListener(to, &l); s != nil {
		h.Mark(step.SignalListener, 0)
		s.algorithms = append(s.algorithms, func() {
			if twin := h.findListener(t, l); twin != nil && twin != &l && h.Deviates(program.AbortRemovesTwin) {
				h.removeListener(t, twin)
			}
			h.removeListener(t, &l)
		})
	}
	return nil
}

// passiveByDefault is the "default passive value".
func (h *host) passiveByDefault(to holder, kind string) bool {
	if kind != "touchstart" && kind != "touchmove" && kind != "wheel" && kind != "mousewheel" {
		return false
	}
	n, isNode := to.(*node)
	if !isNode {
		return to.asTarget() == &h.window
	}
	document := h.theDocument()
	return n == document || n.parent == document || n == h.first(document, "body")
}

func (h *host) removeEventListener(from holder, args js.Args) js.Value {
	l, _ := h.listenerFrom(args)
	h.removeListener(from.asTarget(), h.findListener(from.asTarget(), l))
	h.Note(step.RemoveListener)
	return nil
}

// handlers defines the on… attributes for the given kinds of event.
func (h *host) handlers(proto *js.Object, kinds ...string) {
	for _, kind := range kinds {
		like := listener{kind: kind, handler: true}
		h.Accessor(proto, "on"+kind, func(this js.Value) js.Value {
			if l := h.findListener(h.targetOf(this).asTarget(), like); l != nil {
				return l.callback
			}
			return js.Null
		}, func(this, callback js.Value) {
			t := h.targetOf(this).asTarget()
			_, isObject := callback.(*js.Object)
			switch l := h.findListener(t, like); {
			case !isObject:
				h.removeListener(t, l)
			case l != nil:
				l.callback = callback
			default:
				h.addListener(h.targetOf(this), &listener{kind: kind, callback: callback, handler: true})
			}
			if p, ok := js.SlotOf[*port](this); ok {
				p.started = true
			}
		})
	}
}
