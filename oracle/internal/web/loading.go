package web

import "github.com/loopcheck/loopcheck/oracle/internal/step"

// finishLoading queues the events of https://html.spec.whatwg.org/multipage/parsing.html#the-end.
// The parser may get there at any time after the script, so they are a source of their own.
func (h *host) finishLoading() {
	h.queue(&h.sources[parser], step.Load, 0, nil, func() {
		e := h.newEvent(h.event, "DOMContentLoaded")
		e.bubbles = true
		h.dispatch(e, h.theDocument())
	})
	h.queue(&h.sources[parser], step.Load, 0, nil, func() {
		e := h.newEvent(h.event, "load")
		h.dispatchAs(e, &h.window, h.theDocument().object)
	})
}
