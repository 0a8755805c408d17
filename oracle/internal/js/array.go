package js

import (
	"math"
	"strconv"
)

// An array keeps its items in a slice. So all of them have the same attributes.
type array struct {
	Object
	items []Value
	// denied is the attributes that freezing or sealing took away.
	denied attributes
}

// NewArray returns an array that owns the given items.
func (m *Machine) NewArray(items []Value) *Object {
	m.Spend(len(items))
	a := &array{items: items}
	m.initObject(&a.Object, m.arrayProto, a)
	return &a.Object
}

func isArray(v Value) bool {
	_, ok := SlotOf[*array](v)
	return ok
}

func arrayIndex(key string) (int, bool) {
	if key == "" || key[0] < '0' || key[0] > '9' || key[0] == '0' && len(key) > 1 {
		return 0, false
	}
	i, err := strconv.ParseUint(key, 10, 32)
	return int(i), err == nil && i < math.MaxUint32
}

func (a *array) property(key string) *property {
	if key == "length" {
		return &property{key, Number(len(a.items)), writable &^ a.denied}
	}
	if i, ok := arrayIndex(key); ok && i < len(a.items) && a.items[i] != hole {
		return &property{key, a.items[i], plain &^ a.denied}
	}
	return nil
}

// defineInArray reports whether key is an index or the length, and if so defines it.
func (m *Machine) defineInArray(a *array, key string, v Value, flags attributes) bool {
	i, isIndex := arrayIndex(key)
	switch {
	case isIndex && flags == plain&^a.denied:
		if i >= len(a.items) {
			m.resize(a, i+1)
		}
		a.items[i] = v
	case key == "length" && flags == writable && a.denied == 0:
		m.resize(a, m.arrayLength(v))
	case isIndex || key == "length":
		m.Refuse("changing the attributes of an array's items")
	default:
		return false
	}
	return true
}

func (m *Machine) arrayLength(v Value) int {
	n := m.ToNumber(v)
	if n != math.Trunc(n) || n < 0 || n > math.MaxUint32 {
		m.throwError("RangeError")
	}
	return int(n)
}

func (m *Machine) resize(a *array, length int) {
	m.Spend(2 * max(0, length-len(a.items)))
	for len(a.items) < length {
		a.items = append(a.items, hole)
	}
	a.items = a.items[:length]
}

// lengthOf is LengthOfArrayLike.
func (m *Machine) lengthOf(v Value) int {
	if a, ok := SlotOf[*array](v); ok {
		return len(a.items)
	}
	return int(max(0, min(m.toInteger(m.Get(v, "length")), 1<<53-1)))
}

// item reads v[i], and reports whether there is such a property.
func (m *Machine) item(o *Object, i int) (Value, bool) {
	m.Spend(1)
	if a, ok := o.Slot.(*array); ok && i < len(a.items) && a.items[i] != hole {
		return a.items[i], true
	}
	p := m.lookup(o, strconv.Itoa(i))
	return m.read(p, o), p != nil
}

// listFrom is CreateListFromArrayLike.
func (m *Machine) listFrom(v Value) []Value {
	o, length := m.needObject(v), m.lengthOf(v)
	m.Spend(length)
	list := make([]Value, length)
	for i := range list {
		list[i], _ = m.item(o, i)
	}
	return list
}

func (m *Machine) needObject(v Value) *Object {
	o, ok := v.(*Object)
	if !ok {
		m.ThrowTypeError()
	}
	return o
}
