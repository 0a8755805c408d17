package js

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// An Object is a JavaScript object.
type Object struct {
	proto *Object
	props []property
	index map[string]int // of props, once there are many
	// Slot holds the internal state of a special kind of object, such as a promise.
	Slot any

	fixed     bool // not extensible
	lazy      bool // a function whose name, length and prototype are not made yet
	intrinsic bool // outlives the run, so a change must be undone
	mirrored  bool // has every key that real engines give it, if only as lacking
	complete  bool // a partial prototype that adds no property to its instances
	// partial names a host's class of which only the properties that are here are modelled.
	partial *string
}

type property struct {
	key   string
	value Value // an *accessor for a getter or setter
	flags attributes
}

type accessor struct{ get, set Value }

type attributes uint8

const (
	writable attributes = 1 << iota
	enumerable
	configurable
	// lacking marks a property that engines have and the oracle does not. Its
	// value is an *absence, or the name to refuse it by.
	lacking

	plain  = writable | enumerable | configurable
	hidden = writable | configurable
)

// SlotOf returns the internal state of v, if v is an object with that kind of state.
func SlotOf[T any](v Value) (slot T, ok bool) {
	if o, isObject := v.(*Object); isObject {
		slot, ok = o.Slot.(T)
	}
	return slot, ok
}

// This returns the internal state of v, and throws a TypeError if that is of another kind.
func This[T any](m *Machine, v Value) T {
	slot, ok := SlotOf[T](v)
	if !ok {
		m.ThrowTypeError()
	}
	return slot
}

// NewObject returns an empty object.
func (m *Machine) NewObject(proto *Object) *Object {
	o := m.slabs.objects.next()
	m.initObject(o, proto, nil)
	return o
}

// initObject sets up an object that is part of a larger struct.
func (m *Machine) initObject(o, proto *Object, slot any) {
	m.Spend(objectWork)
	o.proto, o.Slot, o.intrinsic = proto, slot, m.building
}

// A Field is a name with its value.
type Field struct {
	Name  string
	Value Value
}

// NewRecord returns a plain object with the given properties.
func (m *Machine) NewRecord(fields ...Field) *Object {
	o := m.NewObject(m.ObjectProto)
	o.props = m.slabs.properties.take(len(fields))[:0]
	for _, field := range fields {
		m.define(o, field.Name, field.Value, plain)
	}
	return o
}

func (o *Object) find(key string) *property {
	if o.index != nil {
		if i, ok := o.index[key]; ok {
			return &o.props[i]
		}
		return nil
	}
	for i := range o.props {
		if o.props[i].key == key {
			return &o.props[i]
		}
	}
	return nil
}

// own is [[GetOwnProperty]]. The result is only for reading.
func (m *Machine) own(o *Object, key string) *property {
	if o.lazy && (key == "name" || key == "length" || key == "prototype") {
		m.materialize(o)
	}
	if a, ok := o.Slot.(*array); ok {
		if p := a.property(key); p != nil {
			return p
		}
	}
	p := o.find(key)
	if p != nil && p.flags&lacking != 0 {
		m.refuseLacking(p)
	}
	return p
}

// lookup finds a property along the prototype chain.
func (m *Machine) lookup(o *Object, key string) *property {
	var partial *string
	start := o
	for ; o != nil; o = o.proto {
		if p := m.own(o, key); p != nil {
			return p
		}
		if partial == nil && !o.mirrored {
			partial = o.partial
		}
		m.Tick(1)
	}
	if start == m.Global && m.NamedGlobal != nil {
		if v := m.NamedGlobal(key); v != nil {
			return &property{key, v, hidden}
		}
	}
	if partial != nil && key != "then" && key != "toJSON" && key != toPrimitiveKey && key != hasInstanceKey && !pastTheEnd(start, key) {
		m.needKnown(start)
		m.Refuse(*partial + "." + keyName(key))
	}
	return nil
}

// pastTheEnd reports whether a key that o lacks is an index, and o a list.
func pastTheEnd(o *Object, key string) bool {
	_, isIndex := arrayIndex(key)
	return isIndex && o.find("length") != nil
}

func keyName(key string) string {
	if isStringKey(key) {
		return key
	}
	text, described := symbol(key).description()
	if key[0] == privateMark[0] || !described {
		return text
	}
	return "[" + text + "]"
}

// Get reads a property of any value.
func (m *Machine) Get(v Value, key string) Value {
	o, ok := v.(*Object)
	if !ok {
		if s, ok := v.(String); ok {
			if found := m.stringProperty(string(s), key); found != nil {
				return found
			}
		}
		o = m.prototypeOf(v)
	}
	return m.read(m.lookup(o, key), v)
}

func (m *Machine) read(p *property, receiver Value) Value {
	if p == nil {
		return nil
	}
	a, ok := p.value.(*accessor)
	if !ok {
		return p.value
	}
	if a.get == nil {
		return nil
	}
	if p.key == "then" || p.key == "constructor" {
		m.Note(step.Getter)
	}
	return m.Call(a.get, receiver)
}

func (m *Machine) getMethod(v Value, key string) Value {
	method := m.Get(v, key)
	if Nullish(method) {
		return nil
	}
	return m.NeedCallable(method)
}

// set is OrdinarySet. It reports whether the write was allowed.
func (m *Machine) set(o *Object, key string, v, receiver Value) bool {
	if o == m.Global && m.replacesGlobal(key) {
		m.define(o, key, v, plain)
		return true
	}
	p := m.lookup(o, key)
	if p != nil {
		if a, ok := p.value.(*accessor); ok {
			if a.set != nil {
				m.Call(a.set, receiver, v)
			}
			return a.set != nil
		}
		if p.flags&writable == 0 {
			return false
		}
	}
	target, ok := receiver.(*Object)
	if !ok {
		return false
	}
	if p = m.own(target, key); p != nil {
		if p.flags&writable != 0 {
			m.define(target, key, v, p.flags)
		}
		return p.flags&writable != 0
	}
	if target.fixed || isListIndex(target, key) {
		return false
	}
	m.define(target, key, v, plain)
	return true
}

// put writes a property as strict code does.
func (m *Machine) put(o *Object, key string, v Value) {
	if !m.set(o, key, v, o) {
		m.ThrowTypeError()
	}
}

// modify must come before any change to o.
func (m *Machine) modify(o *Object) {
	if o.lazy {
		m.materialize(o)
	}
	if o.intrinsic && !m.building {
		m.Note(step.Patch)
		m.undo = append(m.undo, savedObject{o, *o})
		o.props, o.index, o.intrinsic = slices.Clone(o.props), maps.Clone(o.index), false
	}
}

// define makes or replaces an own property, with no checks.
func (m *Machine) define(o *Object, key string, v Value, flags attributes) {
	m.modify(o)
	if a, ok := o.Slot.(*array); ok && m.defineInArray(a, key, v, flags) {
		return
	}
	if p := o.find(key); p != nil {
		p.value, p.flags = v, flags
		return
	}
	m.Spend(8)
	o.props = append(o.props, property{key, v, flags})
	if o.index != nil {
		o.index[key] = len(o.props) - 1
	} else if len(o.props) > maxUnindexed {
		o.reindex()
	}
}

const maxUnindexed = 12

// reserve makes room for so many properties in all.
func (o *Object) reserve(count int) {
	if count > max(maxUnindexed, len(o.props)) {
		o.props = slices.Grow(o.props, count-len(o.props))
		o.reindex()
	}
}

func (o *Object) reindex() {
	o.index = make(map[string]int, cap(o.props))
	for i, p := range o.props {
		o.index[p.key] = i
	}
}

// defineAccessor adds a getter or a setter, and keeps the other if there is one.
func (m *Machine) defineAccessor(o *Object, key string, a accessor, flags attributes) {
	if p := o.find(key); p != nil {
		if old, ok := p.value.(*accessor); ok {
			a = accessor{cmp.Or(a.get, old.get), cmp.Or(a.set, old.set)}
		}
	}
	m.define(o, key, &a, flags&^writable)
}

// createData is CreateDataPropertyOrThrow.
func (m *Machine) createData(o *Object, key string, v Value) {
	if p := m.own(o, key); p == nil && o.fixed || p != nil && p.flags&configurable == 0 {
		m.ThrowTypeError()
	}
	m.define(o, key, v, plain)
}

func (m *Machine) delete(o *Object, key string) bool {
	m.needWholeKey(o, key)
	p := m.own(o, key)
	if p == nil || p.flags&configurable == 0 {
		return p == nil
	}
	if a, ok := o.Slot.(*array); ok {
		if i, ok := arrayIndex(key); ok {
			a.items[i] = hole
			return true
		}
	}
	m.modify(o)
	m.Tick(len(o.props) + 4*len(o.index))
	o.props = slices.DeleteFunc(o.props, func(p property) bool { return p.key == key })
	if o.index != nil {
		o.reindex()
	}
	return true
}

// needWholeKey refuses to say whether a builtin global is an own property: here
// they are inherited, so that each run need not copy them. Engines differ on an error's stack.
func (m *Machine) needWholeKey(o *Object, key string) {
	if o == m.Global && m.Globals.find(key) != nil {
		m.Refuse("reflection on the global " + key)
	}
	if key == "stack" && m.IsError(o) {
		m.Refuse("an error's stack")
	}
}

// needWhole refuses to list the properties of an object that engines give others.
func (m *Machine) needWhole(o *Object) {
	for p := o; p != nil; p = p.proto {
		m.Tick(1)
		if p.partial != nil && (p == o || !p.complete) || p == m.Globals {
			m.Refuse("listing or printing the properties of a host object")
		}
	}
}

// ownKeys lists the keys in the language's order: indices, other strings, symbols.
func (m *Machine) ownKeys(o *Object) []string {
	m.needWhole(o)
	if o.lazy {
		m.materialize(o)
	}
	var keys []string
	if a, ok := o.Slot.(*array); ok {
		for i, item := range a.items {
			if item != hole {
				keys = append(keys, strconv.Itoa(i))
			}
		}
		keys = append(keys, "length")
	}
	for _, p := range o.props {
		if !strings.HasPrefix(p.key, privateMark) {
			keys = append(keys, p.key)
		}
	}
	m.Spend(4 * len(keys))
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(keyRank(a), keyRank(b)) })
	return keys
}

func keyRank(key string) int64 {
	if i, ok := arrayIndex(key); ok {
		return int64(i)
	}
	if isStringKey(key) {
		return 1 << 32
	}
	return 1 << 33
}

func (m *Machine) isEnumerable(o *Object, key string) bool {
	if p := o.find(key); p != nil {
		return p.flags&enumerable != 0
	}
	p := m.own(o, key)
	return p != nil && p.flags&enumerable != 0
}

// Keys is Object.keys.
func (m *Machine) Keys(o *Object) []string {
	return slices.DeleteFunc(m.ownKeys(o), func(key string) bool { return !isStringKey(key) || !m.isEnumerable(o, key) })
}

// eachEnumerable visits what a spread copies from source, but for the excluded keys.
func (m *Machine) eachEnumerable(source Value, excluded []string, visit func(key string, v Value)) {
	if Nullish(source) {
		return
	}
	o := m.toObject(source)
	for _, key := range m.ownKeys(o) {
		if !slices.Contains(excluded, key) && m.isEnumerable(o, key) {
			visit(key, m.Get(o, key))
		}
	}
}

func (m *Machine) inherits(o, proto *Object) bool {
	for o = o.proto; o != nil; o = o.proto {
		m.Tick(1)
		if o == proto {
			return true
		}
	}
	return false
}
