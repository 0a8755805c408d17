package web

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// framePeriod is the time between frames in the idealised run.
const framePeriod = 16

// frames holds the callbacks for the next frame, which is a task like any other:
// https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#animation-frames
type frames struct {
	task loop.Task
	// callbacks wait for the next frame, and current is the rest of this one.
	callbacks, current []frameRequest
}

type frameRequest struct {
	id       int32
	callback js.Value
}

func (h *host) installFrames() {
	h.function("requestAnimationFrame", 1, func(args js.Args) js.Value {
		request := frameRequest{h.NewID(), h.NeedCallable(args.At(0))}
		if h.Spend(4); len(h.frames.callbacks) == 0 {
			h.frames.task = h.NewTask(step.Frame, framePeriod-math.Mod(h.Now, framePeriod), nil, h.runFrame)
		}
		h.frames.callbacks = append(h.frames.callbacks, request)
		h.Note(step.RequestFrame)
		return js.Number(request.id)
	})
	h.function("cancelAnimationFrame", 1, func(args js.Args) js.Value {
		h.need(args, 1)
		h.Tick(len(h.frames.callbacks) + len(h.frames.current))
		id := h.ToInt32(args.At(0))
		cancelled := func(r frameRequest) bool { return r.id == id }
		h.frames.callbacks = slices.DeleteFunc(h.frames.callbacks, cancelled)
		h.frames.current = slices.DeleteFunc(h.frames.current, cancelled)
		h.Note(step.CancelFrame)
		return nil
	})
}

func (h *host) runFrame() {
	f := &h.frames
	f.current, f.callbacks = f.callbacks, nil
	h.runTask(step.Frame, nesting{}, func() {
		for now := h.FrameTime(); len(f.current) > 0; {
			next := f.current[0]
			f.current = f.current[1:]
			h.callFunction(next.callback, nil, now)
		}
	})
}
