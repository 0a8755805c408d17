package js

// An opaque is the state of a stand-in for a value that engines differ on.
type opaque struct {
	name string
	kind String // what typeof gives
}

// Opaque returns a stand-in for an object that engines differ on. To look into it is a refusal.
func (m *Machine) Opaque(name string) Value { return m.OpaqueOf("object", name) }

// OpaqueOf is Opaque for a truthy value of the given type, which is all that a program may ask for.
func (m *Machine) OpaqueOf(kind, name string) Value {
	o := m.NewPartial(name, nil)
	o.Slot = opaque{name, String(kind)}
	return o
}

// typeOperator is typeof as a program sees it.
func typeOperator(v Value) String {
	if o, ok := SlotOf[opaque](v); ok {
		return o.kind
	}
	return typeOf(v)
}

// needComparable refuses to compare a stand-in with another value of its type.
func (m *Machine) needComparable(a, b Value) {
	if (isObject(a) || isObject(b)) && a != b && a != Null && b != Null && typeOperator(a) == typeOperator(b) {
		m.needKnown(a)
		m.needKnown(b)
	}
}

// needKnown refuses a stand-in.
func (m *Machine) needKnown(v Value) {
	if o, ok := SlotOf[opaque](v); ok {
		m.Refuse(o.name)
	}
}
