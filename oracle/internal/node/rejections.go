package node

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

type rejections struct {
	fresh, handledLate []*js.Promise
	reported           map[*js.Promise]bool
}

func (h *host) TrackRejection(p *js.Promise, handled bool) {
	r := &h.rejections
	if !handled {
		r.fresh = append(r.fresh, p)
	} else if r.reported[p] {
		r.handledLate = append(r.handledLate, p)
	}
}

// processRejections is processPromiseRejections. It reports whether listeners may
// have run. No microtask runs between the reports of one batch.
func (h *host) processRejections() (emitted bool) {
	r := &h.rejections
	for ; len(r.handledLate) > 0; r.handledLate = r.handledLate[1:] {
		emitted = true
		h.Note(step.HandledLate)
		h.emit(rejectionHandled, &r.handledLate[0].Object)
	}
	batch := slices.DeleteFunc(r.fresh, (*js.Promise).Handled)
	r.fresh = nil
	for _, p := range batch {
		emitted = true
		if r.reported == nil {
			r.reported = map[*js.Promise]bool{}
		}
		r.reported[p] = true
		h.Note(step.Unhandled)
		if !h.emit(unhandledRejection, p.Result(), &p.Object) {
			h.raise(h.asException(p.Result()), unhandledRejection)
		}
	}
	return emitted
}
