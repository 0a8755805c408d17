package js

import (
	"slices"
	"strconv"
)

// NewPartial returns an object of the host, or a prototype of such objects. It is
// a refusal to ask for a property that it lacks, unless an Inventory lists it by this name.
func (m *Machine) NewPartial(name string, proto *Object) *Object {
	o := m.NewObject(proto)
	o.partial = &name
	if m.building {
		m.named[name] = o
	}
	return o
}

// HostClass makes a global constructor, and returns it with its partial prototype.
// It is a refusal to construct one if init is nil.
func (m *Machine) HostClass(name string, parent *Object, init func(o *Object, args Args)) (constructor, proto *Object) {
	proto = m.NewPartial(name, parent)
	f := m.globalClass(name, 0, proto, func(args Args, newTarget *Object) *Object {
		if init == nil {
			m.Refuse("new " + name)
		}
		o := m.NewObject(m.protoFor(newTarget, proto))
		init(o, args)
		return o
	})
	f.partial = &name
	m.lack(&f.Object, name, "length")
	return &f.Object, proto
}

// Complete says that the objects of a host's class have no properties of their own, so that
// programs may list and print them.
func Complete(constructor, proto *Object) { constructor.complete, proto.complete = true, true }

// InheritGlobals gives the global object a prototype.
func (m *Machine) InheritGlobals(proto *Object) { m.Globals.proto = proto }

// DefineReadOnly gives an object of the host a property that an assignment leaves alone.
func (m *Machine) DefineReadOnly(o *Object, name string, v Value) { m.define(o, name, v, configurable) }

// ListLike makes objects with indices and a length iterable, through their prototype.
// They also get the named methods of arrays.
func (m *Machine) ListLike(proto *Object, methods ...string) {
	m.Define(proto, iteratorKey, m.arrayValues)
	for _, name := range methods {
		m.Define(proto, name, m.Get(m.arrayProto, name))
	}
}

// A hostList is the state of a list whose items only the host may change.
type hostList struct{}

func isListIndex(o *Object, key string) bool {
	if _, isList := o.Slot.(hostList); !isList {
		return false
	}
	_, isIndex := arrayIndex(key)
	return isIndex
}

// SetItems replaces the items and the length of a list of the host.
func (m *Machine) SetItems(list *Object, items []Value) {
	m.Spend(len(list.props))
	list.Slot = hostList{}
	list.props = slices.DeleteFunc(list.props, func(p property) bool { return isListIndex(list, p.key) })
	if list.index != nil {
		list.reindex()
	}
	m.DefineReadOnly(list, "length", Number(len(items)))
	for i, item := range items {
		m.DefineReadOnly(list, strconv.Itoa(i), item)
	}
}

// Clone is structuredClone, for primitives, arrays and plain objects.
func (m *Machine) Clone(v Value) Value { return m.clone(v, map[*Object]*Object{}) }

func (m *Machine) clone(v Value, copies map[*Object]*Object) Value {
	o, ok := v.(*Object)
	switch {
	case typeOf(v) == "symbol" || ok && o.Slot != nil && !isArray(o):
		m.Refuse("a message that is no primitive, array or plain object")
	case !ok:
		return v
	case copies[o] != nil:
		return copies[o]
	case isArray(o):
		copies[o] = m.NewArray(nil)
		m.put(copies[o], "length", Number(m.lengthOf(o)))
	default:
		copies[o] = m.NewObject(m.ObjectProto)
	}
	m.enter()
	for _, key := range m.Keys(o) {
		m.define(copies[o], key, m.clone(m.Get(o, key), copies), plain)
	}
	m.depth--
	return copies[o]
}
