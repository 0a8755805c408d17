package web

import (
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// rejections follows
// https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections
type rejections struct {
	fresh       []*js.Promise
	outstanding map[*js.Promise]bool
	// unheard says that the program cannot be listening, so that the tasks which
	// would tell it are left out, and with them their many orders.
	unheard bool
}

func (r *rejections) noteListener(h *host, kind string) {
	if r.unheard && strings.Contains(kind, "rejection") {
		h.Refuse("listening for rejections under a computed name")
	}
}

func (h *host) TrackRejection(p *js.Promise, handled bool) {
	r := &h.rejections
	if !handled {
		r.fresh = append(r.fresh, p)
	} else if r.outstanding[p] {
		delete(r.outstanding, p)
		h.queue(&h.sources[domManipulation], step.HandledLate, 0, nil, func() { h.fireRejection("rejectionhandled", p) })
	}
}

// notifyAboutRejections ends each checkpoint.
func (h *host) notifyAboutRejections() {
	r := &h.rejections
	var list []*js.Promise
	for _, p := range r.fresh {
		if !p.Handled() {
			list = append(list, p)
		}
	}
	if r.fresh = r.fresh[:0]; len(list) == 0 {
		return
	}
	if r.outstanding == nil {
		r.outstanding = map[*js.Promise]bool{}
		r.unheard = !h.mentions("rejection") && !h.window.listensTo("unhandledrejection") && !h.window.listensTo("rejectionhandled")
	}
	if r.unheard {
		h.Note(step.Unhandled)
		return
	}
	h.queue(&h.sources[domManipulation], step.Unhandled, 0, nil, func() {
		for _, p := range list {
			if !p.Handled() {
				h.fireRejection("unhandledrejection", p)
				r.outstanding[p] = !p.Handled()
			}
		}
	})
}

func (h *host) fireRejection(kind string, p *js.Promise) {
	e := h.newEvent(h.rejectionEvent, kind, js.Field{Name: "promise", Value: &p.Object}, js.Field{Name: "reason", Value: p.Result()})
	e.cancelable = kind == "unhandledrejection"
	h.dispatch(e, &h.window)
}
