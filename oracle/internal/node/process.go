package node

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

const uncaughtException, unhandledRejection, rejectionHandled = "uncaughtException", "unhandledRejection", "rejectionHandled"

type listener struct {
	callback js.Value
	once     bool
}

func (h *host) installProcess() {
	process := h.NewPartial("process", h.ObjectProto)
	h.Define(h.Globals, "process", process)
	h.Method(process, "nextTick", 1, func(_ js.Value, args js.Args) js.Value {
		callback := h.needFunction(args.At(0))
		h.ticks = append(h.ticks, h.NewJob(js.Job{Op: step.Tick, At: h.At, Callback: callback, Run: func() {
			h.Call(callback, nil, args.From(1)...)
		}}))
		h.Note(step.QueueTick)
		h.MarkArguments(args.From(1))
		return nil
	})
	queueMicrotask := h.Get(h.Globals, "queueMicrotask")
	h.Method(h.Globals, "queueMicrotask", 1, func(_ js.Value, args js.Args) js.Value {
		return h.Call(queueMicrotask, nil, h.needFunction(args.At(0)))
	})
	for _, name := range []string{"on", "once"} {
		h.Method(process, name, 2, func(_ js.Value, args js.Args) js.Value {
			callback := h.needFunction(args.At(1))
			event := h.ToString(args.At(0))
			if event != uncaughtException && event != unhandledRejection && event != rejectionHandled {
				h.Refuse("the process event " + event)
			}
			h.Spend(4)
			if h.listeners == nil {
				h.listeners = map[string][]listener{}
			}
			h.listeners[event] = append(h.listeners[event], listener{callback, name == "once"})
			return process
		})
	}
}

// emit calls an event's listeners, and reports whether it has any.
func (h *host) emit(event string, args ...js.Value) bool {
	listeners := h.listeners[event]
	if len(listeners) == 0 {
		return false
	}
	h.Spend(len(listeners))
	h.listeners[event] = slices.DeleteFunc(slices.Clone(listeners), func(l listener) bool { return l.once })
	for _, l := range listeners {
		c := h.Try(func() js.Value { return h.Call(l.callback, h.Get(h.Globals, "process"), args...) })
		if c.Threw() && event == uncaughtException {
			h.Exit(listenerFailed)
		} else if c.Threw() {
			h.Refuse("a listener for " + event + " that throws")
		}
	}
	return true
}
