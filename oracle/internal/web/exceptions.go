package web

import "github.com/loopcheck/loopcheck/oracle/internal/js"

// An exception is a DOMException: https://webidl.spec.whatwg.org/#idl-DOMException
type exception struct {
	name string
	code int
}

var (
	invalidStateError = exception{"InvalidStateError", 11}
	abortError        = exception{"AbortError", 20}
	timeoutError      = exception{"TimeoutError", 23}
)

func (h *host) installExceptions() {
	errorProto := h.Get(h.Get(h.Globals, "Error"), "prototype").(*js.Object)
	h.domException = h.hostMade("DOMException", errorProto)
	getter(h, h.domException, "name", func(e exception) js.Value { return js.String(e.name) })
	getter(h, h.domException, "code", func(e exception) js.Value { return js.Number(e.code) })
	getter(h, h.domException, "message", func(exception) js.Value {
		h.Refuse("the message of an error that the engine made")
		return nil
	})
}

func (h *host) newException(e exception) js.Value {
	o := h.NewObject(h.domException)
	o.Slot = e
	return o
}
