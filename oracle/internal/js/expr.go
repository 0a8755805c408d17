package js

import (
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) eval(e program.Expr, s *scope) (v Value) {
	m.enter()
	switch e := e.(type) {
	case *program.Ident:
		v = m.readName(e, s)
	case *program.Number:
		v = Number(e.Value)
	case *program.String:
		v = String(e.Value)
	case *program.Keyword:
		v = m.evalKeyword(e, s)
	case *program.Template:
		v = m.evalTemplate(e, s)
	case *program.Array:
		v = m.NewArray(m.evalList(e.Items, s))
	case *program.Object:
		v = m.evalObject(e, s)
	case *program.Function:
		v = m.evalFunction(e, s, e.Name)
	case *program.Class:
		v = m.evalClass(e, s, e.Name)
	case *program.Unary:
		v = m.evalUnary(e, s)
	case *program.Binary:
		v = m.evalBinary(e, s)
	case *program.Assign:
		v = m.evalAssign(e, s)
	case *program.Conditional:
		if Truthy(m.eval(e.Test, s)) {
			v = m.eval(e.Then, s)
		} else {
			v = m.eval(e.Else, s)
		}
	case *program.Call:
		v = m.evalCall(e, s, false)
	case *program.Member:
		v, _ = m.evalMember(e, s)
	case *program.Chain:
		v = endChain(m.eval(e.Value, s))
	case *program.Spread:
		m.Refuse("a spread here")
	case *program.Await:
		v = m.eval(e.Value, s)
		m.At = e.Pos
		v = m.await(v)
	case *program.Yield:
		v = m.evalYield(e, s)
	}
	m.depth--
	return v
}

func endChain(v Value) Value {
	if v == cutShort {
		return nil
	}
	return v
}

// evalNamed is NamedEvaluation: a function or class without a name takes the given one.
func (m *Machine) evalNamed(e program.Expr, s *scope, name string) Value {
	if f, ok := e.(*program.Function); ok && f.Name == "" {
		return m.evalFunction(f, s, name)
	}
	if c, ok := e.(*program.Class); ok && c.Name == "" {
		return m.evalClass(c, s, name)
	}
	return m.eval(e, s)
}

// evalFor evaluates what is to be stored in target.
func (m *Machine) evalFor(target, e program.Expr, s *scope) Value {
	if id, ok := target.(*program.Ident); ok {
		return m.evalNamed(e, s, id.Name)
	}
	return m.eval(e, s)
}

func (m *Machine) evalKeyword(e *program.Keyword, s *scope) Value {
	switch e.Word {
	case program.True, program.False:
		return Bool(e.Word == program.True)
	case program.Null:
		return Null
	case program.This:
		return m.this(s)
	case program.NewTarget:
		if s.owner.newTarget != nil {
			return s.owner.newTarget
		}
	case program.Super:
		m.Refuse("super here")
	}
	return nil
}

func (m *Machine) this(s *scope) Value {
	if s.owner.this == unset {
		m.throwError("ReferenceError")
	}
	return s.owner.this
}

func (m *Machine) evalTemplate(e *program.Template, s *scope) Value {
	var text strings.Builder
	for i, value := range e.Values {
		text.WriteString(string(m.newString(e.Texts[i])))
		text.WriteString(m.ToString(m.eval(value, s)))
	}
	return String(text.String() + string(m.newString(e.Texts[len(e.Values)])))
}

func (m *Machine) evalList(list []program.Expr, s *scope) []Value {
	values := m.slabs.values.take(len(list))[:0]
	for _, e := range list {
		switch e := e.(type) {
		case nil:
			values = append(values, hole)
		case *program.Spread:
			values = append(values, m.Collect(m.eval(e.Value, s))...)
		default:
			values = append(values, m.eval(e, s))
		}
	}
	return values
}

func (m *Machine) evalKey(key program.Key, s *scope) string {
	switch {
	case key.Computed != nil:
		return m.toKey(m.eval(key.Computed, s))
	case key.Private:
		name := s.resolve(key.Name)
		if name == nil {
			m.Fail("syntax error: " + key.Name + " is not declared in a class")
		}
		return string(name.value.(symbol))
	}
	return key.Name
}

func (m *Machine) evalObject(e *program.Object, s *scope) Value {
	o := m.NewObject(m.ObjectProto)
	for _, prop := range e.Props {
		switch {
		case prop.Kind == program.Rest:
			m.eachEnumerable(m.eval(prop.Value, s), nil, func(key string, v Value) { m.define(o, key, v, plain) })
		case prop.SetsPrototype():
			if proto := m.eval(prop.Value, s); proto == Null || isObject(proto) {
				o.proto, _ = proto.(*Object)
			}
		case prop.Kind == program.Field:
			key := m.evalKey(prop.Key, s)
			m.define(o, key, m.evalNamed(prop.Value, s, keyName(key)), plain)
		default:
			m.defineMethod(o, o, m.evalKey(prop.Key, s), prop, s, plain)
		}
	}
	return o
}

// evalMember also returns the value that a call of the result gets as this.
func (m *Machine) evalMember(e *program.Member, s *scope) (v, this Value) {
	if ref, ok := m.memberReference(e, s); ok {
		return m.load(&ref), ref.this
	}
	return cutShort, nil
}

func isSuper(e program.Expr) bool {
	k, ok := e.(*program.Keyword)
	return ok && k.Word == program.Super
}

func (m *Machine) evalCall(e *program.Call, s *scope, unused bool) Value {
	if isSuper(e.Callee) {
		return m.superCall(e, s)
	}
	callee, this := m.evalCallee(e.Callee, s)
	if callee == cutShort || e.Optional && Nullish(callee) {
		return cutShort
	}
	at := m.At
	args := m.evalList(e.Args, s)
	if m.At = e.Pos; this != nil { // in a chain, the line of the method
		m.At = at
	}
	if e.New {
		return m.construct(callee, args, callee)
	}
	f, isNative := SlotOf[*native](callee)
	m.unused = unused && isNative && (f.name == "then" || f.name == "catch")
	if isNative && m.Watched() && f.writeOnly(unused) {
		m.opaque-- // what Call counts
	}
	return m.Call(callee, this, args...)
}

func (m *Machine) evalCallee(e program.Expr, s *scope) (callee, this Value) {
	switch e := e.(type) {
	case *program.Member:
		m.enter()
		callee, this = m.evalMember(e, s)
		m.depth--
		return callee, this
	case *program.Chain:
		callee, this = m.evalCallee(e.Value, s)
		return endChain(callee), this
	default:
		return m.eval(e, s), nil
	}
}
