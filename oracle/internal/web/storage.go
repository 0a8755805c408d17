package web

import (
	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// installStorage defines localStorage, which each program finds empty.
func (h *host) installStorage() {
	storage := h.NewPartial("localStorage", h.ObjectProto)
	h.constant("localStorage", storage)
	define := func(name string, needed int, call func(texts []string) js.Value) {
		h.Method(storage, name, needed, func(this js.Value, args js.Args) js.Value {
			if this != storage || len(args) < needed {
				h.ThrowTypeError()
			}
			texts := make([]string, needed)
			for i := range texts {
				texts[i] = h.ToString(args[i])
			}
			if h.Spend(10); h.storage == nil {
				h.storage = map[string]string{}
			}
			h.Note(step.Storage)
			return call(texts)
		})
	}
	define("setItem", 2, func(texts []string) js.Value { h.storage[texts[0]] = texts[1]; return nil })
	define("removeItem", 1, func(texts []string) js.Value { delete(h.storage, texts[0]); return nil })
	define("clear", 0, func([]string) js.Value { clear(h.storage); return nil })
	define("getItem", 1, func(texts []string) js.Value {
		if text, ok := h.storage[texts[0]]; ok {
			return js.String(text)
		}
		return js.Null
	})
	h.Accessor(storage, "length", func(js.Value) js.Value { return js.Number(len(h.storage)) }, nil)
}
