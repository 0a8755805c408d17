package js

import (
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// A reference is a place that can be read and written: a name or a property.
type reference struct {
	name       *program.Ident
	base, this Value
	key        string
	// computed is a key that has not been converted yet, if pending.
	computed Value
	pending  bool
	scope    *scope
}

func (m *Machine) reference(e program.Expr, s *scope) reference {
	switch e := e.(type) {
	case *program.Ident:
		return reference{name: e, scope: s}
	case *program.Member:
		ref, _ := m.memberReference(e, s)
		return ref
	default:
		m.Refuse("assigning to this kind of expression")
		return reference{}
	}
}

// memberReference reports false if an optional chain ends here.
func (m *Machine) memberReference(e *program.Member, s *scope) (reference, bool) {
	ref := reference{scope: s}
	if isSuper(e.Object) {
		if s.owner.callee == nil || s.owner.callee.home == nil {
			m.Fail("syntax error: super outside a method")
		}
		ref.this, ref.base = m.this(s), OrNull(s.owner.callee.home.proto)
	} else {
		ref.base = m.eval(e.Object, s)
		ref.this = ref.base
	}
	if ref.base == cutShort || e.Optional && Nullish(ref.base) {
		return ref, false
	}
	if ref.pending = e.Computed != nil; ref.pending {
		ref.computed = m.eval(e.Computed, s)
	} else {
		ref.key = m.evalKey(e.Key, s)
	}
	m.At = e.Pos
	return ref, true
}

func (m *Machine) keyOf(ref *reference) string {
	if Nullish(ref.base) {
		m.ThrowTypeError()
	}
	if ref.pending {
		ref.key, ref.pending = m.toKey(ref.computed), false
	}
	if strings.HasPrefix(ref.key, privateMark) && m.needObject(ref.base).find(ref.key) == nil {
		m.ThrowTypeError()
	}
	return ref.key
}

// load is GetValue.
func (m *Machine) load(ref *reference) Value {
	if ref.name != nil {
		return m.readName(ref.name, ref.scope)
	}
	key := m.keyOf(ref)
	if o, ok := ref.base.(*Object); ok {
		return m.read(m.lookup(o, key), ref.this)
	}
	return m.Get(ref.base, key)
}

// store is PutValue.
func (m *Machine) store(ref *reference, v Value) {
	m.writes++
	if ref.name != nil {
		m.writeName(ref.name.Name, v, ref.scope)
	} else if key := m.keyOf(ref); !m.set(m.toObject(ref.base), key, v, ref.this) && ref.scope.strict {
		m.ThrowTypeError()
	}
}

func isPattern(e program.Expr) bool {
	switch e.(type) {
	case *program.Array, *program.Object:
		return true
	default:
		return false
	}
}

func (m *Machine) evalAssign(e *program.Assign, s *scope) (v Value) {
	if isPattern(e.Target) {
		v = m.eval(e.Value, s)
		m.bind(e.Target, v, s, assigning)
		return v
	}
	ref := m.reference(e.Target, s)
	if e.Op != program.Plain {
		v = m.load(&ref)
	}
	switch decided, logical := shortCircuits(e.Op, v); {
	case decided:
		return v
	case logical || e.Op == program.Plain:
		v = m.evalFor(e.Target, e.Value, s)
	default:
		v = m.operate(e.Op, v, m.eval(e.Value, s))
	}
	m.At = e.Pos
	m.store(&ref, v)
	return v
}

// A bindMode says whether a pattern gives variables their first value.
type bindMode bool

const initializing, assigning bindMode = true, false

func modeOf(kind program.DeclKind) bindMode { return kind != program.VarDecl }

// bind stores v in a name, a property or a pattern.
func (m *Machine) bind(target program.Expr, v Value, s *scope, mode bindMode) {
	switch target := target.(type) {
	case *program.Array:
		m.bindItems(target, v, s, mode)
	case *program.Object:
		m.bindProperties(target, v, s, mode)
	default:
		m.bindElement(target, s, mode, func() Value { return v })
	}
}

// bindElement binds one element of a pattern, which may have a default. A property
// that is the target is evaluated before the value is fetched.
func (m *Machine) bindElement(target program.Expr, s *scope, mode bindMode, fetch func() Value) {
	var fallback program.Expr
	if withDefault, ok := target.(*program.Assign); ok {
		target, fallback = withDefault.Target, withDefault.Value
	}
	var ref reference
	if !isPattern(target) {
		ref = m.reference(target, s)
	}
	v := fetch()
	if v == nil && fallback != nil {
		v = m.evalFor(target, fallback, s)
	}
	switch {
	case isPattern(target):
		m.bind(target, v, s, mode)
	case mode == initializing:
		s.resolve(ref.name.Name).value = v
	default:
		m.store(&ref, v)
	}
}

func (m *Machine) bindItems(pattern *program.Array, v Value, s *scope, mode bindMode) {
	it := m.getIterator(v, false)
	c := m.Try(func() Value {
		for _, item := range pattern.Items {
			switch item := item.(type) {
			case nil:
				it.skip()
			case *program.Spread:
				m.bindElement(item.Value, s, mode, func() Value { return m.NewArray(it.rest()) })
			default:
				m.bindElement(item, s, mode, func() Value { next, _ := it.step(); return next })
			}
		}
		return nil
	})
	m.proceed(it.close(c))
}

func (m *Machine) bindProperties(pattern *program.Object, v Value, s *scope, mode bindMode) {
	if Nullish(v) {
		m.ThrowTypeError()
	}
	var taken []string
	for _, prop := range pattern.Props {
		if prop.Kind == program.Rest {
			m.bindElement(prop.Value, s, mode, func() Value {
				rest := m.NewObject(m.ObjectProto)
				m.eachEnumerable(v, taken, func(key string, v Value) { m.define(rest, key, v, plain) })
				return rest
			})
			continue
		}
		key := m.evalKey(prop.Key, s)
		taken = append(taken, key)
		m.bindElement(prop.Value, s, mode, func() Value { return m.Get(v, key) })
	}
}
