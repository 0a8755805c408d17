package js

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A closure is a function written in JavaScript.
type closure struct {
	Object
	code   *program.Function
	scope  *scope
	name   string
	home   *Object // of a method: where super starts
	class  *class  // of a class's constructor
	strict bool
}

// A Func is the body of a builtin function.
type Func func(this Value, args Args) Value

// A native is a function written in Go.
type native struct {
	Object
	name      string
	length    int
	call      Func
	construct func(args Args, newTarget *Object) *Object
	bound     Value
	// spent, if set, tells when calling the function can have no effect any more.
	spent *bool
	host  bool
}

func (m *Machine) newNative(name string, length int, call Func) *native {
	f := m.slabs.natives.next()
	f.name, f.length, f.call = name, length, call
	m.initObject(&f.Object, m.functionProto, f)
	f.lazy = true
	return f
}

// NewFunction returns a builtin function.
func (m *Machine) NewFunction(name string, length int, call Func) *Object {
	return &m.newNative(name, length, call).Object
}

// newHandler returns a nameless builtin function of one argument.
func (m *Machine) newHandler(handle func(Value) Value) *Object {
	return m.NewFunction("", 1, func(_ Value, args Args) Value { return handle(args.At(0)) })
}

func (m *Machine) newClosure(code *program.Function, s *scope, name string) *Object {
	m.closures++
	f := m.slabs.closures.next()
	f.code, f.scope, f.name, f.strict = code, s, name, s.strict || code.Strict
	m.initObject(&f.Object, m.functionProto, f)
	if code.Async || code.Generator {
		f.proto = m.functionKinds[functionKind{code.Async, code.Generator}]
	}
	f.lazy = true
	return &f.Object
}

func (m *Machine) evalFunction(code *program.Function, s *scope, name string) Value {
	if code.Name == "" {
		return m.newClosure(code, s, name)
	}
	s = m.newScope(s)
	f := m.newClosure(code, s, name)
	m.declare(s, name, f, ownNameKind)
	return f
}

// materialize gives a function the properties that few programs look at.
func (m *Machine) materialize(o *Object) {
	o.lazy = false
	add := func(key string, v Value, flags attributes) { o.props = append(o.props, property{key, v, flags}) }
	f, ok := o.Slot.(*closure)
	if !ok {
		add("length", Number(o.Slot.(*native).length), configurable)
		add("name", String(o.Slot.(*native).name), configurable)
		return
	}
	length := slices.IndexFunc(f.code.Params, func(param program.Expr) bool {
		_, optional := param.(*program.Assign)
		_, rest := param.(*program.Spread)
		return optional || rest
	})
	if length < 0 {
		length = len(f.code.Params)
	}
	add("length", Number(length), configurable)
	add("name", String(f.name), configurable)
	if f.code.Generator {
		add("prototype", m.NewObject(m.generatorProtoFor(f.code)), writable)
	} else if f.class == nil && isConstructor(o) {
		proto := m.NewObject(m.ObjectProto)
		m.define(proto, "constructor", o, hidden)
		add("prototype", proto, writable)
	}
}

// Callable reports whether v is a function.
func Callable(v Value) bool {
	if o, ok := v.(*Object); ok {
		switch o.Slot.(type) {
		case *closure, *native:
			return true
		}
	}
	return false
}

// NeedCallable returns v, and throws a TypeError if it is no function.
func (m *Machine) NeedCallable(v Value) Value {
	if !Callable(v) {
		m.ThrowTypeError()
	}
	return v
}

func isConstructor(v Value) bool {
	if f, ok := SlotOf[*closure](v); ok {
		return f.class != nil || f.home == nil && !f.code.Arrow && !f.code.Async && !f.code.Generator
	}
	f, ok := SlotOf[*native](v)
	return ok && f.construct != nil
}

// Call calls a function.
func (m *Machine) Call(callee, this Value, args ...Value) (result Value) {
	m.enter()
	switch f := m.needObject(callee).Slot.(type) {
	case *native:
		m.opaque++
		result = f.call(this, args)
	case *closure:
		if f.class != nil {
			m.ThrowTypeError()
		}
		result = m.callClosure(f, m.newCall(f, this), args)
	default:
		m.ThrowTypeError()
	}
	m.depth--
	return result
}

// Invoke calls a method.
func (m *Machine) Invoke(v Value, name string, args ...Value) Value {
	return m.Call(m.Get(v, name), v, args...)
}

// A call holds a function's scope in one piece with its activation.
type call struct {
	scope
	activation
	room [2]variable
}

func (m *Machine) newCall(f *closure, this Value) *scope {
	m.Spend(objectWork)
	call := m.slabs.calls.next()
	a := &call.activation
	call.scope = scope{parent: f.scope, vars: call.room[:0], activation: a}
	a.callee, a.strict, a.owner, a.this = f, f.strict, a, this
	if f.code.Strict {
		m.Mark(step.StrictCode, 0)
	}
	switch {
	case f.code.Arrow:
		a.owner = f.scope.owner
	case f.strict:
	case Nullish(this):
		a.this = m.Global
	default:
		a.this = m.toObject(this)
	}
	return &call.scope
}

// push makes a the running activation. The caller restores the one returned.
func (m *Machine) push(a *activation) (caller *activation) {
	if caller = m.running; caller == a {
		return caller
	}
	if a.caller, a.calls = caller, 0; caller != nil {
		a.calls = caller.calls + 1
	}
	if a.calls > maxCallDepth {
		m.tooDeep("calls", maxCallDepth)
	}
	m.running = a
	return caller
}

func (m *Machine) callClosure(f *closure, s *scope, args Args) (result Value) {
	caller, at := m.push(s.activation), m.At
	switch {
	case f.code.Generator:
		result = m.newGenerator(f, m.bindParameters(f, s, args))
	case f.code.Async:
		result = m.runAsync(s.activation, func() Completion { return m.execAll(f.code.Body, m.bindParameters(f, s, args)) })
	default:
		result = m.execAll(f.code.Body, m.bindParameters(f, s, args)).Value
	}
	if m.running = caller; caller != nil && at != (program.Pos{}) {
		m.At = at
	}
	return result
}

// bindParameters is FunctionDeclarationInstantiation. It returns the body's scope.
func (m *Machine) bindParameters(f *closure, s *scope, args Args) *scope {
	if !f.code.Arrow && m.usesArguments(f.code) {
		m.declare(s, "arguments", m.newArguments(f, args), varKind)
	}
	if f.code.SimpleParams() {
		for i, param := range f.code.Params {
			m.declare(s, param.(*program.Ident).Name, args.At(i), varKind)
		}
		m.hoist(f.code.Body, s)
		return s
	}
	for _, param := range f.code.Params {
		program.BoundNames(param, func(id *program.Ident) { m.declare(s, id.Name, unset, varKind) })
	}
	for i, param := range f.code.Params {
		if rest, ok := param.(*program.Spread); ok {
			m.bind(rest.Value, m.NewArray(slices.Clone(args.From(i))), s, initializing)
		} else {
			m.bind(param, args.At(i), s, initializing)
		}
	}
	// Closures among the defaults must not see the body's variables.
	body := m.newScope(s)
	program.VarNames(f.code.Body, func(id *program.Ident) {
		if param := s.find(id.Name); param != nil {
			m.declare(body, id.Name, param.value, varKind)
		}
	})
	m.hoist(f.code.Body, body)
	return body
}

// Describe names a function for a reader.
func Describe(v Value) string {
	if f, ok := SlotOf[*closure](v); ok {
		return cmp.Or(f.name, fmt.Sprint("callback on line ", f.code.Line))
	}
	if f, ok := SlotOf[*native](v); ok {
		return cmp.Or(f.name, "a promise's own function")
	}
	return ""
}
