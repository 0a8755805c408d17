package js

import "strings"

// registeredMark begins the symbols of Symbol.for.
const registeredMark = symbolMark + "for "

func (m *Machine) installSymbol() {
	var constructor *Object
	constructor, m.symbolProto = m.primitiveClass("Symbol", func(args Args) Value {
		if args.At(0) == nil {
			return symbol(m.newSymbol(symbolMark))
		}
		return symbol(m.newSymbol(symbolMark) + " " + m.ToString(args[0]))
	})
	constructor.Slot.(*native).construct = nil
	m.tag(m.symbolProto, "Symbol")
	for _, key := range []symbol{iteratorKey, asyncIteratorKey, speciesKey, toPrimitiveKey, toStringTagKey, hasInstanceKey} {
		description, _ := key.description()
		m.define(constructor, strings.TrimPrefix(description, "Symbol."), key, 0)
	}
	m.Method(constructor, "for", 1, func(_ Value, args Args) Value { return symbol(registeredMark + m.ToString(args.At(0))) })
	m.Accessor(m.symbolProto, "description", func(this Value) Value {
		if text, ok := m.Invoke(this, "valueOf").(symbol).description(); ok {
			return String(text)
		}
		return nil
	}, nil)
	_, m.boolProto = m.primitiveClass("Boolean", func(args Args) Value { return Bool(Truthy(args.At(0))) })
}
