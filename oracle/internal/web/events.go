package web

import (
	"cmp"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// An event follows https://dom.spec.whatwg.org/#interface-event
type event struct {
	object                        *js.Object
	kind                          string
	bubbles, cancelable, composed bool
	trusted, isError              bool
	detail                        js.Value // of a CustomEvent
	// blank marks what createEvent made, until initEvent is called.
	blank bool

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

func (h *host) installEvents() {
	var class *js.Object
	class, h.event = h.HostClass("Event", h.ObjectProto, h.constructEvent)
	for phase, name := range []string{"NONE", "CAPTURING_PHASE", "AT_TARGET", "BUBBLING_PHASE"} {
		h.DefineReadOnly(class, name, js.Number(phase))
		h.DefineReadOnly(h.event, name, js.Number(phase))
	}
	_, custom := h.HostClass("CustomEvent", h.event, func(o *js.Object, args js.Args) {
		h.constructEvent(o, args)
		js.This[*event](h.Machine, o).detail = cmp.Or(h.option(args.At(1), "detail"), js.Null)
	})
	getter(h, custom, "detail", func(e *event) js.Value { return e.detail })
	h.errorEvent, h.rejectionEvent = h.hostMade("ErrorEvent", h.event), h.hostMade("PromiseRejectionEvent", h.event)
	h.messageEvent, h.pointerEvent = h.hostMade("MessageEvent", h.event), h.hostMade("PointerEvent", h.event)
	for name, get := range map[string]func(*event) js.Value{
		"type":             func(e *event) js.Value { return js.String(e.kind) },
		"target":           func(e *event) js.Value { return js.OrNull(e.target) },
		"srcElement":       func(e *event) js.Value { return js.OrNull(e.target) },
		"currentTarget":    func(e *event) js.Value { return js.OrNull(e.current) },
		"eventPhase":       func(e *event) js.Value { return js.Number(e.phase) },
		"bubbles":          func(e *event) js.Value { return js.Bool(e.bubbles) },
		"cancelable":       func(e *event) js.Value { return js.Bool(e.cancelable) },
		"composed":         func(e *event) js.Value { return js.Bool(e.composed) },
		"defaultPrevented": func(e *event) js.Value { return js.Bool(e.cancelled) },
		"isTrusted":        func(e *event) js.Value { return js.Bool(e.trusted) },
	} {
		getter(h, h.event, name, get)
	}
	h.installEventMethods()
}

func (h *host) installEventMethods() {
	action(h, h.event, "preventDefault", 0, func(e *event, _ js.Args) {
		h.Mark(step.PreventDefault, 0)
		e.cancel()
	})
	action(h, h.event, "stopPropagation", 0, func(e *event, _ js.Args) { h.stop(e) })
	action(h, h.event, "stopImmediatePropagation", 0, func(e *event, _ js.Args) {
		e.stoppedNow = true
		h.stop(e)
	})
	attribute(h, h.event, "cancelBubble", func(e *event) js.Value { return js.Bool(e.stopped) }, func(e *event, v js.Value) {
		if js.Truthy(v) {
			h.stop(e)
		}
	})
	attribute(h, h.event, "returnValue", func(e *event) js.Value { return js.Bool(!e.cancelled) }, func(e *event, v js.Value) {
		if !js.Truthy(v) {
			e.cancel()
		}
	})
	action(h, h.event, "initEvent", 1, func(e *event, args js.Args) {
		kind := h.ToString(args[0])
		if e.phase == notDispatched {
			e.kind, e.bubbles, e.cancelable = kind, js.Truthy(args.At(1)), js.Truthy(args.At(2))
			e.blank, e.trusted, e.target = false, false, nil
			e.cancelled, e.stopped, e.stoppedNow = false, false, false
		}
	})
}

// constructEvent reads the options each once and in Web IDL's order, which is by name.
func (h *host) constructEvent(o *js.Object, args js.Args) {
	h.need(args, 1)
	e := &event{object: o, kind: h.ToString(args[0])}
	e.bubbles = js.Truthy(h.option(args.At(1), "bubbles"))
	e.cancelable = js.Truthy(h.option(args.At(1), "cancelable"))
	e.composed = js.Truthy(h.option(args.At(1), "composed"))
	o.Slot = e
}

func (h *host) createEvent(_ *node, args js.Args) js.Value {
	if class := h.ToString(args[0]); class != "Event" && class != "Events" && class != "HTMLEvents" {
		h.Refuse("createEvent of " + class)
	}
	e := h.newEvent(h.event, "")
	e.trusted, e.blank = false, true
	return e.object
}

func (h *host) stop(e *event) {
	e.stopped = true
	h.Note(step.StopPropagation)
}

func (e *event) cancel() { e.cancelled = e.cancelled || e.cancelable && !e.inPassive }

// newEvent returns an event that the host itself fires.
func (h *host) newEvent(proto *js.Object, kind string, fields ...js.Field) *event {
	e := &event{object: h.newReadOnly(proto, fields...), kind: kind, trusted: true}
	e.object.Slot = e
	return e
}
