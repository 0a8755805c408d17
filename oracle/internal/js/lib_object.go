package js

import "slices"

func (m *Machine) installObject() {
	from := func(v Value) *Object {
		if Nullish(v) {
			return m.NewObject(m.ObjectProto)
		}
		return m.toObject(v)
	}
	var class *native
	class = m.globalClass("Object", 1, m.ObjectProto, func(args Args, newTarget *Object) *Object {
		if newTarget != &class.Object {
			return m.NewObject(m.protoFor(newTarget, m.ObjectProto))
		}
		return from(args.At(0))
	})
	class.call = func(_ Value, args Args) Value { return from(args.At(0)) }
	static := func(name string, length int, call func(Args) Value) {
		m.Method(&class.Object, name, length, func(_ Value, args Args) Value { return call(args) })
	}
	m.installListings(static)
	m.installReflection(static)
	m.installObjectProto()
}

type staticDefiner func(name string, length int, call func(Args) Value)

func (m *Machine) installListings(static staticDefiner) {
	listing := func(name string, item func(o *Object, key string) Value) {
		static(name, 1, func(args Args) Value {
			o := m.toObject(args.At(0))
			var items []Value
			for _, key := range m.Keys(o) {
				if m.isEnumerable(o, key) { // a getter may have deleted it
					items = append(items, item(o, key))
				}
			}
			return m.NewArray(items)
		})
	}
	listing("keys", func(_ *Object, key string) Value { return String(key) })
	listing("values", func(o *Object, key string) Value { return m.Get(o, key) })
	listing("entries", func(o *Object, key string) Value { return m.pair(String(key), m.Get(o, key)) })
	static("getOwnPropertyNames", 1, func(args Args) Value {
		o := m.toObject(args.At(0))
		if o.intrinsic || o.mirrored || m.IsError(o) {
			m.Refuse("listing a builtin's properties")
		}
		var names []Value
		for _, key := range m.ownKeys(o) {
			if isStringKey(key) {
				names = append(names, String(key))
			}
		}
		return m.NewArray(names)
	})
	static("fromEntries", 1, func(args Args) Value {
		o := m.NewObject(m.ObjectProto)
		m.getIterator(args.At(0), false).each(func(entry Value) {
			key, v := m.unpair(entry)
			m.createData(o, m.toKey(key), v)
		})
		return o
	})
	static("assign", 2, func(args Args) Value {
		o := m.toObject(args.At(0))
		for _, source := range args.From(1) {
			m.eachEnumerable(source, nil, func(key string, v Value) { m.put(o, key, v) })
		}
		return o
	})
}

func (m *Machine) pair(a, b Value) Value { return m.NewArray([]Value{a, b}) }

func (m *Machine) unpair(entry Value) (a, b Value) {
	return m.Get(m.needObject(entry), "0"), m.Get(entry, "1")
}

func (m *Machine) ownOf(v, key Value) *property {
	name, o := m.toKey(key), m.toObject(v)
	m.needWholeKey(o, name)
	if o != m.Global {
		m.needWhole(o)
	}
	return m.own(o, name)
}

func (m *Machine) installReflection(static staticDefiner) {
	defineAll := func(o *Object, descriptors Value) Value {
		m.eachEnumerable(descriptors, nil, func(key string, descriptor Value) { m.defineFrom(o, key, descriptor) })
		return o
	}
	static("is", 2, func(args Args) Value {
		m.scan(args.At(0))
		return Bool(sameValue(args.At(0), args.At(1)))
	})
	static("hasOwn", 2, func(args Args) Value { return Bool(m.ownOf(args.At(0), args.At(1)) != nil) })
	static("create", 2, func(args Args) Value { return defineAll(m.NewObject(m.objectOrNull(args.At(0))), args.At(1)) })
	static("defineProperties", 2, func(args Args) Value { return defineAll(m.needObject(args.At(0)), m.toObject(args.At(1))) })
	static("defineProperty", 3, func(args Args) Value {
		m.defineFrom(m.needObject(args.At(0)), m.toKey(args.At(1)), args.At(2))
		return args[0]
	})
	static("getOwnPropertyDescriptor", 2, func(args Args) Value { return m.describe(m.ownOf(args.At(0), args.At(1))) })
	static("getPrototypeOf", 1, func(args Args) Value { return m.getPrototype(args.At(0)) })
	static("setPrototypeOf", 2, func(args Args) Value {
		m.setPrototype(args.At(0), m.objectOrNull(args.At(1)))
		return args[0]
	})
	static("isExtensible", 1, func(args Args) Value { return Bool(isObject(args.At(0)) && !args[0].(*Object).fixed) })
	static("isFrozen", 1, func(args Args) Value {
		o, ok := args.At(0).(*Object)
		return Bool(!ok || o.fixed && !slices.ContainsFunc(m.ownKeys(o), func(key string) bool {
			return m.own(o, key).flags&hidden != 0
		}))
	})
	for name, denied := range map[string]attributes{"freeze": hidden, "seal": configurable, "preventExtensions": 0} {
		static(name, 1, func(args Args) Value {
			if o, ok := args.At(0).(*Object); ok {
				m.lock(o, denied)
			}
			return args.At(0)
		})
	}
}

func (m *Machine) lock(o *Object, denied attributes) {
	m.needWhole(o)
	m.modify(o)
	o.fixed = true
	for i, p := range o.props {
		if p.key == "" || p.key[:1] != privateMark {
			o.props[i].flags &^= denied
		}
	}
	if a, ok := o.Slot.(*array); ok {
		a.denied |= denied
	}
}

func (m *Machine) getPrototype(v Value) Value {
	o := m.toObject(v)
	m.needWhole(o)
	return OrNull(o.proto)
}

func (m *Machine) setPrototype(v Value, proto *Object) {
	o := m.toObject(v)
	m.needWhole(o)
	if o.proto != proto && (o.fixed || o == m.ObjectProto || proto == o || proto != nil && m.inherits(proto, o)) {
		m.ThrowTypeError()
	}
	m.modify(o)
	o.proto = proto
}

func (m *Machine) installObjectProto() {
	proto := m.ObjectProto
	m.Method(proto, "valueOf", 0, func(this Value, _ Args) Value { return m.toObject(this) })
	m.Method(proto, "toString", 0, func(this Value, _ Args) Value { return String("[object " + m.tagOf(this) + "]") })
	m.Method(proto, "hasOwnProperty", 1, func(this Value, args Args) Value { return Bool(m.ownOf(this, args.At(0)) != nil) })
	m.Method(proto, "propertyIsEnumerable", 1, func(this Value, args Args) Value {
		p := m.ownOf(this, args.At(0))
		return Bool(p != nil && p.flags&enumerable != 0)
	})
	m.Method(proto, "isPrototypeOf", 1, func(this Value, args Args) Value {
		o, ok := args.At(0).(*Object)
		return Bool(ok && m.inherits(o, m.toObject(this)))
	})
	m.Accessor(proto, "__proto__", m.getPrototype, func(this, v Value) {
		if v == Null || isObject(v) {
			m.setPrototype(this, m.objectOrNull(v))
		}
	})
}

func (m *Machine) tagOf(v Value) string {
	switch v {
	case nil:
		return "Undefined"
	case Null:
		return "Null"
	}
	o := m.toObject(v)
	m.needWhole(o)
	if tag, ok := m.Get(o, toStringTagKey).(String); ok {
		return string(tag)
	}
	switch slot := o.Slot.(type) {
	case *array:
		return "Array"
	case *closure, *native:
		return "Function"
	case errorSlot:
		return "Error"
	case argumentsSlot:
		return "Arguments"
	case boxed:
		return m.prototypeOf(slot.Value).find("constructor").value.(*Object).Slot.(*native).name
	}
	return "Object"
}
