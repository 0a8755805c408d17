package js

import (
	"slices"
	"strconv"
	"strings"
)

func (m *Machine) installArray() {
	m.arrayProto = m.NewArray(nil)
	m.arrayProto.proto = m.ObjectProto
	class := m.globalClass("Array", 1, m.arrayProto, func(args Args, newTarget *Object) *Object {
		a := m.NewArray(slices.Clone(args))
		a.proto = m.protoFor(newTarget, m.arrayProto)
		if len(args) == 1 && typeOf(args[0]) == "number" {
			a.Slot.(*array).items = nil
			m.put(a, "length", args[0])
		}
		return a
	})
	m.array = &class.Object
	class.call = func(_ Value, args Args) Value { return class.construct(args, m.array) }
	m.ownSpecies(m.array)
	m.Method(m.array, "isArray", 1, func(_ Value, args Args) Value { return Bool(isArray(args.At(0))) })
	m.Method(m.array, "of", 0, func(this Value, args Args) Value {
		m.needPlainArrays(this)
		return m.NewArray(slices.Clone(args))
	})
	m.Method(m.array, "from", 1, m.arrayFrom)
	m.Method(m.array, "fromAsync", 1, m.fromAsync)
	m.installArrayEdits()
	m.installArrayQueries()
	m.installArrayVisits()
	m.arrayProto.Slot = nil // so that no program can leave items in it
	m.define(m.arrayProto, "length", Number(0), writable)
}

func (m *Machine) needPlainArrays(constructor Value) {
	if constructor != m.array && isConstructor(constructor) {
		m.Refuse("making arrays with a subclass of Array")
	}
}

func (m *Machine) arrayFrom(this Value, args Args) Value {
	m.needPlainArrays(this)
	source, mapper := args.At(0), args.At(1)
	if mapper != nil {
		m.NeedCallable(mapper)
	}
	var items []Value
	add := func(v Value) {
		if m.Spend(2); mapper != nil {
			v = m.Call(mapper, args.At(2), v, Number(len(items)))
		}
		items = append(items, v)
	}
	if method := m.getMethod(source, iteratorKey); method != nil {
		m.iteratorFrom(source, method, false).each(add)
	} else {
		o := m.toObject(source)
		for i := range m.lengthOf(o) {
			v, _ := m.item(o, i)
			add(v)
		}
	}
	return m.NewArray(items)
}

// clampIndex turns an argument that may count from the end into an index.
func (m *Machine) clampIndex(v Value, length, otherwise int) int {
	if v == nil {
		return otherwise
	}
	i := m.toInteger(v)
	if i < 0 {
		i += float64(length)
	}
	return int(max(0, min(i, float64(length))))
}

// installArrayEdits defines the methods that change an array in place.
func (m *Machine) installArrayEdits() {
	edit := func(name string, length int, change func(a *array, args Args) Value) {
		m.Method(m.arrayProto, name, length, func(this Value, args Args) Value {
			a, ok := SlotOf[*array](this)
			if ok && a.denied&writable != 0 && len(a.items) > 1 && name != "fill" {
				m.ThrowTypeError()
			} else if !ok || a.fixed {
				m.Refuse(name + "() on what is no plain, extensible array")
			}
			m.Spend(5 * len(args)) // the array grows by copying
			if name != "push" && name != "pop" && name != "shift" {
				m.Spend(len(a.items))
			}
			m.writes++
			return change(a, args)
		})
	}
	take := func(a *array, i int, rest func() []Value) Value {
		if len(a.items) == 0 {
			return nil
		}
		v, _ := m.item(&a.Object, i)
		a.items = rest()
		return v
	}
	edit("push", 1, func(a *array, args Args) Value { a.items = append(a.items, args...); return Number(len(a.items)) })
	edit("unshift", 1, func(a *array, args Args) Value { a.items = slices.Concat(args, a.items); return Number(len(a.items)) })
	edit("pop", 0, func(a *array, _ Args) Value {
		return take(a, len(a.items)-1, func() []Value { return a.items[:len(a.items)-1] })
	})
	edit("shift", 0, func(a *array, _ Args) Value { return take(a, 0, func() []Value { return a.items[1:] }) })
	edit("reverse", 0, func(a *array, _ Args) Value { slices.Reverse(a.items); return &a.Object })
	edit("fill", 1, func(a *array, args Args) Value {
		n := len(a.items)
		for i, end := m.clampIndex(args.At(1), n, 0), m.clampIndex(args.At(2), n, n); i < min(end, len(a.items)); i++ {
			a.items[i] = args.At(0)
		}
		return &a.Object
	})
	edit("splice", 2, func(a *array, args Args) Value {
		items := slices.Clone(a.items)
		start, end := m.clampIndex(args.At(0), len(items), 0), len(items)
		if len(args) != 1 {
			end = start + int(max(0, min(m.toInteger(args.At(1)), float64(end-start))))
		}
		a.items = slices.Concat(items[:start], args.From(2), items[end:])
		return m.derivedArray(&a.Object, items[start:end])
	})
	edit("sort", 1, m.sort)
}

func (m *Machine) sort(a *array, args Args) Value {
	if args.At(0) != nil {
		m.NeedCallable(args[0])
	}
	items, effects := slices.Clone(a.items), m.effects()
	slices.SortStableFunc(items, func(x, y Value) int {
		m.Spend(2)
		switch {
		case x == hole || y == hole:
			m.Refuse("sorting an array with holes")
		case x == nil || y == nil:
			return int(m.ToNumber(Bool(x == nil)) - m.ToNumber(Bool(y == nil)))
		case args.At(0) == nil:
			return m.compareStrings(m.ToString(x), m.ToString(y))
		}
		order := concrete(m.Call(args[0], nil, x, y))
		if m.effects() != effects || typeOf(order) != "number" {
			m.Refuse("a sort whose result shows the engine's own algorithm")
		}
		return int(m.ToNumber(Bool(order.(Number) > 0)) - m.ToNumber(Bool(order.(Number) < 0)))
	})
	a.items = items
	return &a.Object
}

// derivedArray stands for ArraySpeciesCreate.
func (m *Machine) derivedArray(from *Object, items []Value) Value {
	if isArray(from) {
		m.needPlainArrays(m.speciesOf(from, m.array))
	}
	return m.NewArray(items)
}

// itemsOf reads a range of an array or the like, keeping its holes.
func (m *Machine) itemsOf(o *Object, start, end int) (items []Value) {
	for i := start; i < end; i++ {
		v, present := m.item(o, i)
		if !present {
			v = hole
		}
		m.Spend(1)
		items = append(items, v)
	}
	return items
}

// arrayMethod defines a method that reads an array, or anything with a length.
func (m *Machine) arrayMethod(name string, length int, call func(o *Object, length int, args Args) Value) *Object {
	return m.Method(m.arrayProto, name, length, func(this Value, args Args) Value {
		return call(m.toObject(this), m.lengthOf(this), args)
	})
}

func (m *Machine) installArrayQueries() {
	m.arrayMethod("at", 1, func(o *Object, n int, args Args) Value {
		if i, ok := m.relativeIndex(args.At(0), n); ok {
			return m.Get(o, strconv.Itoa(i))
		}
		return nil
	})
	m.arrayMethod("slice", 2, func(o *Object, n int, args Args) Value {
		return m.derivedArray(o, m.itemsOf(o, m.clampIndex(args.At(0), n, 0), m.clampIndex(args.At(1), n, n)))
	})
	m.arrayMethod("concat", 1, func(o *Object, _ int, args Args) Value {
		var items []Value
		for _, part := range slices.Concat(Args{o}, args) {
			if isArray(part) {
				items = append(items, m.itemsOf(part.(*Object), 0, m.lengthOf(part))...)
			} else {
				items = append(items, part)
			}
		}
		return m.derivedArray(o, items)
	})
	m.arrayMethod("flat", 0, func(o *Object, n int, args Args) Value {
		depth := 1.0
		if args.At(0) != nil {
			depth = m.toInteger(args[0])
		}
		return m.derivedArray(o, m.flatten(nil, m.itemsOf(o, 0, n), depth))
	})
	m.arrayMethod("indexOf", 1, func(o *Object, n int, args Args) Value {
		for i := m.clampIndex(args.At(1), n, 0); i < n; i++ {
			if v, present := m.item(o, i); present && m.strictlyEqual(v, args.At(0)) {
				return Number(i)
			}
		}
		return Number(-1)
	})
	m.arrayMethod("includes", 1, func(o *Object, n int, args Args) Value {
		for i := m.clampIndex(args.At(1), n, 0); i < n; i++ {
			m.scan(args.At(0))
			if v, _ := m.item(o, i); sameValueZero(v, args.At(0)) {
				return Bool(true)
			}
		}
		return Bool(false)
	})
	m.arrayMethod("join", 1, m.join)
	m.Method(m.arrayProto, "toString", 0, func(this Value, _ Args) Value { return m.Invoke(this, "join") })
	iterate := func(name string, item func(i, v Value) Value) *Object {
		return m.Method(m.arrayProto, name, 0, func(this Value, _ Args) Value {
			o, i := m.toObject(this), -1
			return m.newIterator(func() (Value, bool) {
				if i++; i >= m.lengthOf(o) {
					return nil, false
				}
				v, _ := m.item(o, i)
				return item(Number(i), v), true
			})
		})
	}
	iterate("keys", func(i, _ Value) Value { return i })
	iterate("entries", m.pair)
	m.arrayValues = iterate("values", func(_, v Value) Value { return v })
	m.Define(m.arrayProto, iteratorKey, m.arrayValues)
}

func (m *Machine) relativeIndex(v Value, length int) (int, bool) {
	i := m.toInteger(v)
	if i < 0 {
		i += float64(length)
	}
	return int(i), i >= 0 && i < float64(length)
}

func (m *Machine) flatten(into, items []Value, depth float64) []Value {
	m.enter()
	for _, v := range items {
		if depth > 0 && isArray(v) {
			into = m.flatten(into, m.itemsOf(v.(*Object), 0, m.lengthOf(v)), depth-1)
		} else if v != hole {
			into = append(into, v)
		}
	}
	m.depth--
	return into
}

func (m *Machine) join(o *Object, n int, args Args) Value {
	separator := ","
	if args.At(0) != nil {
		separator = m.ToString(args[0])
	}
	var text strings.Builder
	for i := range n {
		if i > 0 {
			text.WriteString(string(m.newString(separator)))
		}
		if v, _ := m.item(o, i); !Nullish(v) {
			text.WriteString(m.ToString(v))
		}
	}
	return m.newString(text.String())
}
