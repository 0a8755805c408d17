package node

import "github.com/loopcheck/loopcheck/oracle/internal/js"

const invalidArgument = "ERR_INVALID_ARG_TYPE"

// newError returns one of the errors of lib/internal/errors.js.
func (h *host) newError(class, code string) *js.Object {
	e := h.NewError(class)
	h.SetField(e, "code", js.String(code))
	return e
}

// needFunction is validateFunction.
func (h *host) needFunction(v js.Value) js.Value {
	if !js.Callable(v) {
		h.Throw(h.newError("TypeError", invalidArgument))
	}
	return v
}

// asException returns what a rejection that no listener took is thrown as.
func (h *host) asException(reason js.Value) js.Value {
	if h.HasOwnStack(reason) {
		return reason
	}
	e := h.newError("Error", "ERR_UNHANDLED_REJECTION")
	h.SetField(e, "name", js.String("UnhandledPromiseRejection"))
	h.Lack(e, "constructor")
	return e
}
