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
		return h.setImmediate(h.needFunction(args.At(0)), args.From(1))
	})
	h.Method(h.Globals, "clearImmediate", 1, func(_ js.Value, args js.Args) js.Value {
		if i, ok := js.SlotOf[*immediate](args.At(0)); ok {
			h.Tick((len(h.immediates) + len(h.batch)) / scanned)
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
		h.takeImmediate()
		h.Note(step.Immediate)
		threw := h.callback(func() js.Value { return h.Call(callback, handle, args...) })
		if threw && len(h.batch) == 0 {
			h.beginBatch() // CheckImmediate calls processImmediate again, which finds nothing outstanding
		}
	})
	h.immediates = append(h.immediates, i)
	h.Note(step.SetImmediate)
	h.MarkArguments(args)
	return handle
}

// queueEmptyImmediate is how Node makes sure of a drain after an uncaught exception.
func (h *host) queueEmptyImmediate() {
	h.immediates = append(h.immediates, &immediate{h.NewTask(step.SkippedDrain, 0, nil, func() {
		h.takeImmediate()
		if h.skipped != nil {
			h.drainSkipped()
		}
	})})
}

// readyImmediate appends the immediate that would begin the next check phase.
func (h *host) readyImmediate(ready []*loop.Task) []*loop.Task {
	if len(h.immediates) == 0 {
		return ready
	}
	h.immediates[0].Due = h.Now + afterDue
	return append(ready, &h.immediates[0].Task)
}

func (h *host) takeImmediate() {
	if len(h.batch) == 0 {
		h.beginBatch()
	}
	h.batch = h.batch[1:]
}

func (h *host) beginBatch() {
	h.enter(checkPhase)
	h.batch, h.immediates = h.immediates, nil
}
