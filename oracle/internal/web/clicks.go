package web

import (
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

func (h *host) click(n *node, trusted bool) {
	e := h.newEvent(h.pointerEvent, "click")
	e.bubbles, e.cancelable, e.composed, e.trusted = true, true, true, trusted
	h.dispatch(e, n)
}

// nextClick returns the task of a user's click, which comes when the page is idle.
func (h *host) nextClick() *loop.Task {
	task := h.NewTask(step.Click, 0, nil, func() {
		selector := h.program.Setup.Clicks[h.clicks]
		h.clicks++
		n := h.first(h.theDocument(), selector)
		if n == nil {
			h.Fail("nothing to click: no element in the page matches " + selector)
		}
		h.runTask(step.Click, nesting{}, func() { h.click(n, true) })
	})
	return &task
}
