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

type event struct {
	object              *js.Object
	kind                string
	bubbles, cancelable bool
	trusted, isError    bool

	target, current                           *js.Object
	phase                                     phase
	cancelled, stopped, stoppedNow, inPassive bool
}

type phase uint8

const (
	notDispatched phase = iota
	capturing
	atTarget
	bubbling
)

func (t *target) listensTo(kind string) bool {
	return slices.ContainsFunc(t.listeners, func(l *listener) bool { return l.kind == kind })
}

// captures reports whether a kind of event has a capturing listener.
func (t *target) captures(kind string) bool {
	return slices.ContainsFunc(t.listeners, func(l *listener) bool { return l.kind == kind && l.capture })
}

func (t *target) find(like listener) *listener {
	for _, l := range t.listeners {
		if l.kind == like.kind && l.handler == like.handler && (l.handler || l.callback == like.callback && l.capture == like.capture) {
			return l
		}
	}
	return nil
}

func (h *host) addListener(t *target, l *listener) {
	if h.Spend(len(t.listeners) + 4); t == &h.window {
		h.rejections.noteListener(h, l.kind)
	}
	t.listeners = append(t.listeners, l)
}

// remove leaves the old list whole, for a dispatch that is under way.
func (t *target) remove(l *listener) {
	if l != nil && !l.removed {
		l.removed, t.listeners = true, loop.Remove(slices.Clone(t.listeners), l)
	}
}

func (h *host) targetOf(this js.Value) holder {
	if js.Nullish(this) {
		return &h.window
	}
	return js.This[holder](h.Machine, this)
}

func (h *host) installEvents() {
	var class *js.Object
	class, h.eventTarget = h.HostClass("EventTarget", h.ObjectProto, func(o *js.Object, _ js.Args) { o.Slot = &target{object: o} })
	for name, call := range map[string]func(holder, js.Args) js.Value{
		"addEventListener": h.addEventListener, "removeEventListener": h.removeEventListener, "dispatchEvent": h.dispatchEvent,
	} {
		h.Define(h.Globals, name, h.Method(h.eventTarget, name, 2, func(this js.Value, args js.Args) js.Value {
			return call(h.targetOf(this), args)
		}))
	}
	js.Complete(class, h.eventTarget)
	h.Lack(h.eventTarget, "when")
	h.handlers(h.Globals, "error", "unhandledrejection", "rejectionhandled", "message")
	h.installEventClasses()
}

func (h *host) listenerFrom(args js.Args) (l listener, options *js.Object) {
	l = listener{kind: h.ToString(args.At(0)), callback: args.At(1), capture: js.Truthy(args.At(2))}
	if _, ok := l.callback.(*js.Object); len(args) < 2 || !ok && !js.Nullish(l.callback) {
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
	if options != nil {
		l.once, l.passive = js.Truthy(h.Get(options, "once")), js.Truthy(h.Get(options, "passive"))
		if given := h.Get(options, "signal"); given != nil {
			s = js.This[*signal](h.Machine, given)
		}
	}
	if js.Nullish(l.callback) || t.find(l) != nil || s != nil && s.aborted() {
		return nil
	}
	if h.addListener(t, &l); s != nil {
		s.algorithms = append(s.algorithms, func() {
			if twin := t.find(l); twin != nil && twin != &l && h.Deviates(program.AbortRemovesTwin) {
				t.remove(twin)
			}
			t.remove(&l)
		})
	}
	return nil
}

func (h *host) removeEventListener(from holder, args js.Args) js.Value {
	l, _ := h.listenerFrom(args)
	from.asTarget().remove(from.asTarget().find(l))
	h.Note(step.RemoveListener)
	return nil
}

// handlers defines the on… attributes for the given kinds of event.
func (h *host) handlers(proto *js.Object, kinds ...string) {
	for _, kind := range kinds {
		like := listener{kind: kind, handler: true}
		h.Accessor(proto, "on"+kind, func(this js.Value) js.Value {
			if l := h.targetOf(this).asTarget().find(like); l != nil {
				return l.callback
			}
			return js.Null
		}, func(this, callback js.Value) {
			t := h.targetOf(this).asTarget()
			_, isObject := callback.(*js.Object)
			switch l := t.find(like); {
			case !isObject:
				t.remove(l)
			case l != nil:
				l.callback = callback
			default:
				h.addListener(t, &listener{kind: kind, callback: callback, handler: true})
			}
			if p, ok := js.SlotOf[*port](this); ok {
				p.started = true
			}
		})
	}
}

func (h *host) installEventClasses() {
	init := func(o *js.Object, args js.Args) {
		if len(args) == 0 {
			h.ThrowTypeError()
		}
		o.Slot = &event{object: o, kind: h.ToString(args[0]),
			bubbles: js.Truthy(h.option(args.At(1), "bubbles")), cancelable: js.Truthy(h.option(args.At(1), "cancelable"))}
	}
	_, h.event = h.HostClass("Event", h.ObjectProto, init)
	h.HostClass("CustomEvent", h.event, func(o *js.Object, args js.Args) {
		init(o, args)
		detail := h.option(args.At(1), "detail")
		if detail == nil {
			detail = js.Null
		}
		h.Accessor(o, "detail", func(js.Value) js.Value { return detail }, nil)
	})
	for name, get := range map[string]func(*event) js.Value{
		"type":             func(e *event) js.Value { return js.String(e.kind) },
		"target":           func(e *event) js.Value { return js.OrNull(e.target) },
		"currentTarget":    func(e *event) js.Value { return js.OrNull(e.current) },
		"eventPhase":       func(e *event) js.Value { return js.Number(e.phase) },
		"bubbles":          func(e *event) js.Value { return js.Bool(e.bubbles) },
		"cancelable":       func(e *event) js.Value { return js.Bool(e.cancelable) },
		"defaultPrevented": func(e *event) js.Value { return js.Bool(e.cancelled) },
		"isTrusted":        func(e *event) js.Value { return js.Bool(e.trusted) },
	} {
		getter(h, h.event, name, get)
	}
	action(h, h.event, "preventDefault", func(e *event, _ js.Args) { e.cancel() })
	action(h, h.event, "stopPropagation", func(e *event, _ js.Args) { e.stopped = true; h.Note(step.StopPropagation) })
	action(h, h.event, "stopImmediatePropagation", func(e *event, _ js.Args) {
		e.stopped, e.stoppedNow = true, true
		h.Note(step.StopPropagation)
	})
}

func (e *event) cancel() { e.cancelled = e.cancelled || e.cancelable && !e.inPassive }

// newEvent returns an event that the host itself fires.
func (h *host) newEvent(kind string, fields ...js.Field) *event {
	e := &event{object: h.NewObject(h.event), kind: kind, trusted: true}
	e.object.Slot = e
	for _, field := range fields {
		h.Define(e.object, field.Name, field.Value)
	}
	return e
}
