package web

import "github.com/loopcheck/loopcheck/oracle/internal/js"

// option reads a member of a dictionary argument.
func (h *host) option(options js.Value, name string) js.Value {
	if js.Nullish(options) {
		return nil
	}
	return h.Get(options, name)
}

// getter defines a read-only attribute of the objects with the given kind of state.
func getter[T any](h *host, proto *js.Object, name string, get func(T) js.Value) {
	h.Accessor(proto, name, func(this js.Value) js.Value { return get(js.This[T](h.Machine, this)) }, nil)
}

// method defines a method of the objects with the given kind of state.
func method[T any](h *host, proto *js.Object, name string, call func(T, js.Args) js.Value) {
	h.Method(proto, name, 0, func(this js.Value, args js.Args) js.Value { return call(js.This[T](h.Machine, this), args) })
}

// action defines a method that returns undefined.
func action[T any](h *host, proto *js.Object, name string, call func(T, js.Args)) {
	method(h, proto, name, func(slot T, args js.Args) js.Value { call(slot, args); return nil })
}

// newPartial returns an object of a class that programs only read.
func (h *host) newPartial(class string, fields ...js.Field) *js.Object {
	o := h.NewPartial(class, h.ObjectProto)
	for _, field := range fields {
		h.Define(o, field.Name, field.Value)
	}
	return o
}
