package js

import (
	"iter"
	"slices"
	"strings"
)

// A visit is one call of the callback of forEach, map and the like.
type visit struct {
	index        int
	item, result Value
}

// visits calls the callback of the named method for each item, and yields each call as it returns.
func (m *Machine) visits(o *Object, n int, args Args, name string) iter.Seq[visit] {
	callback := m.NeedCallable(args.At(0))
	return func(yield func(visit) bool) {
		for i := range n {
			if strings.HasPrefix(name, "findLast") {
				i = n - 1 - i
			}
			v, present := m.item(o, i)
			if (present || strings.HasPrefix(name, "find")) && !yield(visit{i, v, m.Call(callback, args.At(1), v, Number(i), o)}) {
				return
			}
		}
	}
}

func (m *Machine) installArrayVisits() {
	collect := func(name string, add func(items []Value, v visit) []Value) {
		m.arrayMethod(name, 1, func(o *Object, n int, args Args) Value {
			var items []Value
			if name == "map" {
				m.Spend(n)
				items = slices.Repeat([]Value{hole}, n)
			}
			for v := range m.visits(o, n, args, name) {
				items = add(items, v)
			}
			return m.derivedArray(o, items)
		})
	}
	collect("map", func(items []Value, v visit) []Value { items[v.index] = v.result; return items })
	collect("flatMap", func(items []Value, v visit) []Value { return m.flatten(items, []Value{v.result}, 1) })
	collect("filter", func(items []Value, v visit) []Value {
		if Truthy(v.result) {
			return append(items, v.item)
		}
		return items
	})
	search := func(name string, stop func(Value) bool, found func(visit) Value, otherwise Value) {
		m.arrayMethod(name, 1, func(o *Object, n int, args Args) Value {
			for v := range m.visits(o, n, args, name) {
				if stop(v.result) {
					return found(v)
				}
			}
			return otherwise
		})
	}
	search("forEach", func(Value) bool { return false }, nil, nil)
	search("some", Truthy, func(visit) Value { return Bool(true) }, Bool(false))
	search("every", func(v Value) bool { return !Truthy(v) }, func(visit) Value { return Bool(false) }, Bool(true))
	for _, name := range []string{"find", "findLast"} {
		search(name, Truthy, func(v visit) Value { return v.item }, nil)
		search(name+"Index", Truthy, func(v visit) Value { return Number(v.index) }, Number(-1))
	}
	m.arrayMethod("reduce", 1, func(o *Object, n int, args Args) Value { return m.reduce(o, 0, n, 1, args) })
	m.arrayMethod("reduceRight", 1, func(o *Object, n int, args Args) Value { return m.reduce(o, n-1, -1, -1, args) })
}

func (m *Machine) reduce(o *Object, first, end, stride int, args Args) Value {
	callback, total, begun := m.NeedCallable(args.At(0)), args.At(1), len(args) > 1
	for i := first; i != end; i += stride {
		if v, present := m.item(o, i); present && begun {
			total = m.Call(callback, nil, total, v, Number(i), o)
		} else if present {
			total, begun = v, true
		}
	}
	if !begun {
		m.ThrowTypeError()
	}
	return total
}
