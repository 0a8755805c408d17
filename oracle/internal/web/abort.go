package web

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// A signal is an AbortSignal: https://dom.spec.whatwg.org/#aborting-ongoing-activities
type signal struct {
	target
	reason              js.Value
	algorithms          []func()
	dependent           bool
	sources, dependents []*signal
}

type controller struct{ *signal }

func (s *signal) aborted() bool { return s.reason != nil }

func (h *host) newSignal() *signal {
	s := &signal{target: target{object: h.NewObject(h.signal)}}
	s.object.Slot = s
	return s
}

func (h *host) installAborts() {
	var class *js.Object
	class, h.signal = h.HostClass("AbortSignal", h.eventTarget, nil)
	h.handlers(h.signal, "abort")
	getter(h, h.signal, "aborted", func(s *signal) js.Value { return js.Bool(s.aborted()) })
	getter(h, h.signal, "reason", func(s *signal) js.Value { return s.reason })
	action(h, h.signal, "throwIfAborted", 0, func(s *signal, _ js.Args) {
		if s.aborted() {
			h.Throw(s.reason)
		}
	})
	h.Method(class, "abort", 0, func(_ js.Value, args js.Args) js.Value {
		s := h.newSignal()
		h.abort(s, args.At(0))
		return s.object
	})
	h.Method(class, "timeout", 1, h.timeoutSignal)
	h.Method(class, "any", 1, h.anySignal)

	_, proto := h.HostClass("AbortController", h.ObjectProto, func(o *js.Object, _ js.Args) { o.Slot = controller{h.newSignal()} })
	getter(h, proto, "signal", func(c controller) js.Value { return c.object })
	action(h, proto, "abort", 0, func(c controller, args js.Args) { h.abort(c.signal, args.At(0)) })
}

// abort is "signal abort".
func (h *host) abort(s *signal, reason js.Value) {
	if s.aborted() {
		return
	}
	if h.Note(step.Abort); reason == nil {
		reason = h.newException(abortError)
	}
	all := slices.DeleteFunc(slices.Concat([]*signal{s}, s.dependents), (*signal).aborted)
	for _, s := range all {
		s.reason = reason
	}
	for _, s := range all {
		for _, algorithm := range s.algorithms {
			algorithm()
		}
		h.dispatch(h.newEvent(h.event, "abort"), s)
	}
}

// timeoutSignal's timers are ordered among themselves, but not against setTimeout's.
func (h *host) timeoutSignal(_ js.Value, args js.Args) js.Value {
	delay := math.Trunc(h.ToNumber(args.At(0)))
	if !(delay >= 0 && delay < 1<<53) {
		h.ThrowTypeError()
	}
	s := h.newSignal()
	w := new(wait)
	task := h.NewTask(step.AbortTimeout, delay, nil, func() {
		h.signalTimers.remove(w)
		h.runTask(step.AbortTimeout, nesting{}, func() { h.abort(s, h.newException(timeoutError)) })
	})
	task.NotBefore, w.task = h.Floor+delay, &task
	h.signalTimers.add(w, exactly(delay))
	return s.object
}

func (h *host) anySignal(_ js.Value, args js.Args) js.Value {
	return h.dependentSignal(h.sequence(args.At(0))...).object
}

// dependentSignal is "create a dependent abort signal".
func (h *host) dependentSignal(signals ...js.Value) *signal {
	h.Mark(step.DependentSignal, 0)
	result := h.newSignal()
	var sources []*signal
	for _, item := range signals {
		s := js.This[*signal](h.Machine, item)
		if !result.aborted() {
			result.reason = s.reason
		}
		if s.dependent {
			h.Spend(len(s.sources))
			sources = append(sources, s.sources...)
		} else {
			sources = append(sources, s)
		}
	}
	result.dependent = true
	for _, s := range sources {
		h.Tick(len(result.sources))
		if !result.aborted() && !slices.Contains(result.sources, s) {
			result.sources, s.dependents = append(result.sources, s), append(s.dependents, result)
		}
	}
	return result
}
