package node

import (
	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

type immediate struct{ loop.Task }

func (h *host) installImmediates() {
	h.immediateProto = h.NewPartial("Immediate", h.ObjectProto)
	h.Method(h.Globals, "setImmediate", 1, func(_ js.Value, args js.Args) js.Value {
		return h.setImmediate(h.NeedCallable(args.At(0)), args.From(1))
	})
	h.Method(h.Globals, "clearImmediate", 1, func(_ js.Value, args js.Args) js.Value {
		if i, ok := js.SlotOf[*immediate](args.At(0)); ok {
			h.immediates, h.batch = loop.Remove(h.immediates, i), loop.Remove(h.batch, i)
			h.Note(step.ClearImmediate)
		} else if js.Truthy(args.At(0)) {
			h.Refuse("clearImmediate of what is no immediate")
		}
		return nil
	})
}

func (h *host) setImmediate(callback js.Value, args js.Args) js.Value {
	i, handle := &immediate{}, h.NewObject(h.immediateProto)
	handle.Slot = i
	i.Task = h.NewTask(step.Immediate, 0, callback, func() {
		if len(h.batch) == 0 {
			h.beginBatch()
		}
		h.batch = h.batch[1:]
		h.Note(step.Immediate)
		h.callback(func() js.Value {
			h.rechecks = true // unless the call returns
			h.Call(callback, handle, args...)
			h.rechecks = false
			return nil
		})
	})
	h.immediates = append(h.immediates, i)
	h.Note(step.SetImmediate)
	return handle
}

func (h *host) beginBatch() {
	h.enter(checkPhase)
	h.batch, h.immediates = h.immediates, nil
}
