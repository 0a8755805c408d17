package js

import "github.com/loopcheck/loopcheck/oracle/internal/step"

type errorSlot struct{}

func (m *Machine) installErrors() {
	m.errorProtos = map[string]*Object{}
	base := m.errorClass("Error", m.ObjectProto)
	proto := m.errorProtos["Error"]
	m.Method(proto, "toString", 0, func(this Value, _ Args) Value {
		field := func(key, otherwise string) string {
			if v := m.Get(m.needObject(this), key); v != nil {
				return m.ToString(v)
			}
			return otherwise
		}
		name, message := field("name", "Error"), field("message", "")
		if name == "" || message == "" {
			return String(name + message)
		}
		return m.newString(name + ": " + message)
	})
	m.define(proto, "stack", String("an error's stack"), lacking)
	for _, name := range []string{"TypeError", "RangeError", "ReferenceError", "SyntaxError", "EvalError", "URIError", "AggregateError"} {
		m.errorClass(name, proto).proto = base
	}
}

func (m *Machine) errorClass(name string, parent *Object) *Object {
	proto := m.NewObject(parent)
	m.errorProtos[name] = proto
	m.Define(proto, "name", String(name))
	m.Define(proto, "message", String(""))
	first := 0
	if name == "AggregateError" {
		first = 1
	}
	class := m.globalClass(name, first+1, proto, func(args Args, newTarget *Object) *Object {
		e := m.NewObject(m.protoFor(newTarget, proto))
		e.Slot = errorSlot{}
		if message := args.At(first); message != nil {
			m.Define(e, "message", String(m.ToString(message)))
		}
		if options, ok := args.At(first + 1).(*Object); ok && m.lookup(options, "cause") != nil {
			m.Define(e, "cause", m.Get(options, "cause"))
		}
		if first > 0 {
			m.Define(e, "errors", m.NewArray(m.Collect(args.At(0))))
		}
		return e
	})
	class.call = func(_ Value, args Args) Value { return class.construct(args, &class.Object) }
	return &class.Object
}

// NewError returns an error that the engine makes. Each engine words its message
// differently, so to read that is a refusal.
func (m *Machine) NewError(name string) *Object {
	if name != "AggregateError" {
		m.Note(step.EngineError)
	}
	e := m.NewObject(m.errorProtos[name])
	e.Slot = errorSlot{}
	m.define(e, "message", String("the message of an error that the engine made"), lacking)
	return e
}

func (m *Machine) newAggregateError(errors []Value) Value {
	e := m.NewError("AggregateError")
	m.Define(e, "errors", m.NewArray(errors))
	return e
}

func (m *Machine) throwError(name string) { m.Throw(m.NewError(name)) }

// ThrowTypeError throws a new TypeError.
func (m *Machine) ThrowTypeError() { m.throwError("TypeError") }

// IsError reports whether v is an error.
func (m *Machine) IsError(v Value) bool {
	o, ok := v.(*Object)
	return ok && m.inherits(o, m.errorProtos["Error"])
}

// SetField gives an object that the host has made an enumerable property.
func (m *Machine) SetField(e *Object, name string, v Value) { m.define(e, name, v, plain) }

// HasOwnStack reports whether v is an object, and no function, with a stack of its own. In V8 each error has one.
func (m *Machine) HasOwnStack(v Value) bool {
	o, ok := v.(*Object)
	if !ok || Callable(o) {
		return false
	}
	_, isError := o.Slot.(errorSlot)
	return isError || o.find("stack") != nil
}
