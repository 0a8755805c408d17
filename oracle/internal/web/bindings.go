package web

import "github.com/loopcheck/loopcheck/oracle/internal/js"

// dictionary checks an argument that holds options.
func (h *host) dictionary(options js.Value) js.Value {
	if _, ok := options.(*js.Object); !ok && !js.Nullish(options) {
		h.ThrowTypeError()
	}
	return options
}

// option reads a member of a dictionary argument.
func (h *host) option(options js.Value, name string) js.Value {
	if js.Nullish(h.dictionary(options)) {
		return nil
	}
	return h.Get(options, name)
}

// sequence reads an argument that holds a list.
func (h *host) sequence(v js.Value) []js.Value {
	if _, ok := v.(*js.Object); !ok {
		h.ThrowTypeError()
	}
	return h.Collect(v)
}

// need throws unless there are so many arguments.
func (h *host) need(args js.Args, required int) {
	if len(args) < required {
		h.ThrowTypeError()
	}
}

// function defines a method of the window.
func (h *host) function(name string, required int, call func(js.Args) js.Value) {
	h.Method(h.Globals, name, required, func(this js.Value, args js.Args) js.Value {
		if !js.Nullish(this) && this != h.Global {
			h.Refuse(name + " as a method of another object than the window")
		}
		return call(args)
	})
}

// constant defines a read-only attribute of the window.
func (h *host) constant(name string, v js.Value) { h.DefineReadOnly(h.Globals, name, v) }

// getter defines a read-only attribute of the objects with the given kind of state.
func getter[T any](h *host, proto *js.Object, name string, get func(T) js.Value) {
	h.Accessor(proto, name, func(this js.Value) js.Value { return get(js.This[T](h.Machine, this)) }, nil)
}

// attribute is getter for an attribute that can be written too.
func attribute[T any](h *host, proto *js.Object, name string, get func(T) js.Value, set func(T, js.Value)) {
	h.Accessor(proto, name,
		func(this js.Value) js.Value { return get(js.This[T](h.Machine, this)) },
		func(this, v js.Value) { set(js.This[T](h.Machine, this), v) })
}

// method defines a method of the objects with the given kind of state.
func method[T any](h *host, proto *js.Object, name string, required int, call func(T, js.Args) js.Value) {
	h.Method(proto, name, required, func(this js.Value, args js.Args) js.Value {
		slot := js.This[T](h.Machine, this)
		h.need(args, required)
		return call(slot, args)
	})
}

// action defines a method that returns undefined.
func action[T any](h *host, proto *js.Object, name string, required int, call func(T, js.Args)) {
	method(h, proto, name, required, func(slot T, args js.Args) js.Value { call(slot, args); return nil })
}

// hostMade defines a class whose objects only the host makes, and returns its prototype.
func (h *host) hostMade(name string, parent *js.Object) *js.Object {
	_, proto := h.HostClass(name, parent, nil)
	return proto
}

// newReadOnly returns an object that programs only read.
func (h *host) newReadOnly(proto *js.Object, fields ...js.Field) *js.Object {
	o := h.NewObject(proto)
	for _, field := range fields {
		h.DefineReadOnly(o, field.Name, field.Value)
	}
	return o
}
