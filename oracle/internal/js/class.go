package js

import (
	"strconv"

	"github.com/loopcheck/loopcheck/program"
)

// A class is what a constructor adds to each instance.
type class struct {
	derived, implicit bool
	// privateMethods holds the properties to copy.
	privateMethods *Object
	fields         []field
}

// A field is a field of a class, or one of its static blocks.
type field struct {
	key  string
	prop *program.Prop
}

func (m *Machine) newSymbol(mark string) string {
	m.symbols++
	return mark + strconv.Itoa(m.symbols)
}

func (m *Machine) evalClass(e *program.Class, outer *scope, name string) Value {
	s := m.newScope(outer)
	strict := *outer.activation
	strict.strict = true
	s.activation = &strict
	if e.Name != "" {
		m.declare(s, e.Name, unset, constKind)
	}
	code := &program.Function{Pos: e.Pos}
	info := &class{derived: e.Extends != nil, implicit: true, privateMethods: m.NewObject(nil)}
	for _, prop := range e.Members {
		if prop.Private {
			m.declare(s, prop.Name, symbol(m.newSymbol(privateMark)+" "+prop.Name), constKind)
		} else if prop.IsConstructor() {
			code, info.implicit = prop.Value.(*program.Function), false
		}
	}
	parent, proto := m.heritage(e.Extends, s)
	constructor := m.newClosure(code, s, name)
	f := constructor.Slot.(*closure)
	f.proto, f.home, f.class = parent, proto, info
	m.define(constructor, "prototype", proto, 0)
	m.define(proto, "constructor", constructor, hidden)
	statics := m.defineMembers(e.Members, f, s)
	if e.Name != "" {
		s.find(e.Name).value = constructor
	}
	m.initFields(constructor, constructor, statics, s)
	return constructor
}

// heritage returns the prototype of a class's constructor, and its new prototype property.
func (m *Machine) heritage(extends program.Expr, s *scope) (parent, proto *Object) {
	if extends == nil {
		return m.functionProto, m.NewObject(m.ObjectProto)
	}
	base := m.eval(extends, s)
	if base == Null {
		return m.functionProto, m.NewObject(nil)
	}
	if !isConstructor(base) {
		m.ThrowTypeError()
	}
	return base.(*Object), m.NewObject(m.objectOrNull(m.Get(base, "prototype")))
}

func (m *Machine) objectOrNull(v Value) *Object {
	if v == Null {
		return nil
	}
	return m.needObject(v)
}

// defineMembers defines the methods, and returns the static fields and blocks.
func (m *Machine) defineMembers(members []*program.Prop, f *closure, s *scope) (statics []field) {
	for _, prop := range members {
		if prop.IsConstructor() {
			continue
		}
		key, home := m.evalKey(prop.Key, s), f.home
		if prop.Static {
			home = &f.Object
		}
		switch {
		case prop.Kind == program.StaticBlock, prop.Kind == program.Field && prop.Static:
			statics = append(statics, field{key, prop})
		case prop.Kind == program.Field:
			f.class.fields = append(f.class.fields, field{key, prop})
		case !prop.Private:
			m.defineMethod(home, home, key, prop, s, hidden)
		case prop.Static:
			m.defineMethod(home, home, key, prop, s, 0)
		default:
			m.defineMethod(f.class.privateMethods, home, key, prop, s, 0)
		}
	}
	return statics
}

func (m *Machine) newMethod(code *program.Function, home *Object, s *scope, name string) *closure {
	f := m.newClosure(code, s, name).Slot.(*closure)
	f.home = home
	return f
}

func (m *Machine) defineMethod(o, home *Object, key string, prop *program.Prop, s *scope, flags attributes) {
	f := m.newMethod(prop.Value.(*program.Function), home, s, keyName(key))
	switch prop.Kind {
	case program.Getter:
		f.name = "get " + f.name
		m.defineAccessor(o, key, accessor{get: &f.Object}, flags)
	case program.Setter:
		f.name = "set " + f.name
		m.defineAccessor(o, key, accessor{set: &f.Object}, flags)
	default:
		m.define(o, key, &f.Object, flags)
	}
}

func (m *Machine) initFields(o, home *Object, fields []field, s *scope) {
	for _, field := range fields {
		if field.prop.Kind == program.StaticBlock {
			m.Call(&m.newMethod(field.prop.Value.(*program.Function), home, s, "static").Object, o)
			continue
		}
		var v Value
		if field.prop.Value != nil {
			inner := m.newCall(m.newMethod(&program.Function{}, home, s, "field"), o)
			caller := m.push(inner.activation)
			v = m.evalNamed(field.prop.Value, inner, keyName(field.key))
			m.running = caller
		}
		if field.prop.Private {
			m.addPrivate(o, property{field.key, v, writable})
		} else {
			m.createData(o, field.key, v)
		}
	}
}

func (m *Machine) addPrivate(o *Object, p property) {
	if o.find(p.key) != nil {
		m.ThrowTypeError()
	}
	m.define(o, p.key, p.value, p.flags)
}

// initInstance is InitializeInstanceElements.
func (m *Machine) initInstance(o *Object, f *closure) {
	if f.class != nil {
		for _, method := range f.class.privateMethods.props {
			m.addPrivate(o, method)
		}
		m.initFields(o, f.home, f.class.fields, f.scope)
	}
}

// protoFor is GetPrototypeFromConstructor.
func (m *Machine) protoFor(newTarget, fallback *Object) *Object {
	if proto, ok := m.Get(newTarget, "prototype").(*Object); ok {
		return proto
	}
	return fallback
}

func (m *Machine) construct(callee Value, args Args, newTarget Value) *Object {
	if !isConstructor(callee) || !isConstructor(newTarget) {
		m.ThrowTypeError()
	}
	m.enter()
	m.opaque++
	var result *Object
	if f, ok := SlotOf[*native](callee); ok {
		result = f.construct(args, newTarget.(*Object))
	} else {
		result = m.constructClosure(This[*closure](m, callee), args, newTarget.(*Object))
	}
	m.depth--
	return result
}

func (m *Machine) constructClosure(f *closure, args Args, newTarget *Object) *Object {
	s := m.newCall(f, nil)
	s.newTarget, s.this = newTarget, unset
	derived := f.class != nil && f.class.derived
	if !derived {
		m.bindThis(s, m.NewObject(m.protoFor(newTarget, m.ObjectProto)))
	} else if f.class.implicit {
		m.bindThis(s, m.construct(OrNull(f.proto), args, newTarget))
	}
	result := m.callClosure(f, s, args)
	if result != nil && (derived || isObject(result)) {
		return m.needObject(result)
	}
	return m.this(s).(*Object)
}

func (m *Machine) bindThis(s *scope, this *Object) {
	if s.owner.this != unset {
		m.throwError("ReferenceError")
	}
	s.owner.this = this
	m.initInstance(this, s.owner.callee)
}

func (m *Machine) superCall(e *program.Call, s *scope) Value {
	if s.owner.newTarget == nil {
		m.Fail("syntax error: super() outside a constructor")
	}
	parent := OrNull(s.owner.callee.proto)
	this := m.construct(parent, m.evalList(e.Args, s), s.owner.newTarget)
	m.bindThis(s, this)
	return this
}
