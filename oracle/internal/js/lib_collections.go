package js

import "strings"

// A collection is a Map or a Set, weak or not. Deleted entries keep their place,
// so that an iterator under way does too.
type collection struct {
	proto   *Object
	entries []entry
	index   map[Value]int
}

type entry struct{ key, value Value }

// mapKey makes Go's equality agree with SameValueZero.
func mapKey(key Value) Value {
	if isNaN(key) {
		return unset
	}
	return concrete(key)
}

// canBeHeldWeakly is CanBeHeldWeakly.
func canBeHeldWeakly(key Value) bool {
	s, isSymbol := key.(symbol)
	return isObject(key) || isSymbol && !strings.HasPrefix(string(s), registeredMark)
}

func (c *collection) put(key, value Value) {
	if i, ok := c.index[mapKey(key)]; ok {
		c.entries[i].value = value
		return
	}
	c.index[mapKey(key)] = len(c.entries)
	c.entries = append(c.entries, entry{key, value})
}

func (c *collection) remove(key Value) bool {
	i, ok := c.index[mapKey(key)]
	if ok {
		delete(c.index, mapKey(key))
		c.entries[i] = entry{key: hole}
	}
	return ok
}

// cursor returns a function that gives each entry in turn, new ones too.
func (m *Machine) cursor(c *collection) func() (entry, bool) {
	i := 0
	return func() (entry, bool) {
		for ; i < len(c.entries); i++ {
			if m.Spend(1); c.entries[i].key != hole {
				i++
				return c.entries[i-1], true
			}
		}
		return entry{}, false
	}
}

func (m *Machine) installCollections() {
	m.mapProto, m.setProto = m.collectionClass("Map", "set"), m.collectionClass("Set", "add")
	m.installIteration(m.mapProto, "entries")
	m.installIteration(m.setProto, "values")
	m.collectionClass("WeakMap", "set")
	m.collectionClass("WeakSet", "add")
}

func (m *Machine) thisCollection(this Value, proto *Object) *collection {
	c := This[*collection](m, this)
	if c.proto != proto {
		m.ThrowTypeError()
	}
	return c
}

func (m *Machine) collectionClass(name, adder string) *Object {
	proto, keyed := m.NewObject(m.ObjectProto), adder == "set"
	m.tag(proto, name)
	m.globalClass(name, 0, proto, func(args Args, newTarget *Object) *Object {
		o := m.NewObject(m.protoFor(newTarget, proto))
		if o.Slot = (&collection{proto: proto, index: map[Value]int{}}); !Nullish(args.At(0)) {
			m.getIterator(args[0], false).each(func(item Value) {
				if keyed {
					key, v := m.unpair(item)
					m.Invoke(o, adder, key, v)
				} else {
					m.Invoke(o, adder, item)
				}
			})
		}
		return o
	})
	m.Method(proto, adder, 1, func(this Value, args Args) Value {
		key := args.At(0)
		if name[0] == 'W' && !canBeHeldWeakly(key) {
			m.ThrowTypeError()
		}
		m.writes++
		m.scan(key)
		m.Spend(3 * objectWork) // an entry and its place in the index, both of which grow by copying
		if key == Number(0) {
			key = Number(0) // and not minus zero
		}
		if keyed {
			m.thisCollection(this, proto).put(key, args.At(1))
		} else {
			m.thisCollection(this, proto).put(key, key)
		}
		return this
	})
	m.Method(proto, "has", 1, func(this Value, args Args) Value {
		m.scan(args.At(0))
		_, ok := m.thisCollection(this, proto).index[mapKey(args.At(0))]
		return Bool(ok)
	})
	m.Method(proto, "delete", 1, func(this Value, args Args) Value {
		m.scan(args.At(0))
		m.writes++
		return Bool(m.thisCollection(this, proto).remove(args.At(0)))
	})
	if keyed {
		m.Method(proto, "get", 1, func(this Value, args Args) Value {
			m.scan(args.At(0))
			c := m.thisCollection(this, proto)
			if i, ok := c.index[mapKey(args.At(0))]; ok {
				return c.entries[i].value
			}
			return nil
		})
	}
	return proto
}

func (m *Machine) installIteration(proto *Object, byDefault string) {
	m.Accessor(proto, "size", func(this Value) Value { return Number(len(m.thisCollection(this, proto).index)) }, nil)
	m.Method(proto, "clear", 0, func(this Value, _ Args) Value {
		c := m.thisCollection(this, proto)
		m.eachEntry(c, func(e entry) { c.remove(e.key) })
		return nil
	})
	m.Method(proto, "forEach", 1, func(this Value, args Args) Value {
		callback := m.NeedCallable(args.At(0))
		m.eachEntry(m.thisCollection(this, proto), func(e entry) { m.Call(callback, args.At(1), e.value, e.key, this) })
		return nil
	})
	for name, item := range map[string]func(key, v Value) Value{
		"keys": func(key, _ Value) Value { return key }, "values": func(_, v Value) Value { return v }, "entries": m.pair,
	} {
		m.Method(proto, name, 0, func(this Value, _ Args) Value {
			next := m.cursor(m.thisCollection(this, proto))
			return m.newIterator(func() (Value, bool) {
				e, ok := next()
				return item(e.key, e.value), ok
			})
		})
	}
	m.Define(proto, iteratorKey, proto.find(byDefault).value)
}

func (m *Machine) eachEntry(c *collection, visit func(entry)) {
	next := m.cursor(c)
	for e, ok := next(); ok; e, ok = next() {
		visit(e)
	}
}
