package js

// describe is FromPropertyDescriptor.
func (m *Machine) describe(p *property) Value {
	if p == nil {
		return nil
	}
	fields := []Field{{"value", p.value}, {"writable", Bool(p.flags&writable != 0)}}
	if a, ok := p.value.(*accessor); ok {
		fields = []Field{{"get", a.get}, {"set", a.set}}
	}
	return m.NewRecord(append(fields,
		Field{"enumerable", Bool(p.flags&enumerable != 0)}, Field{"configurable", Bool(p.flags&configurable != 0)})...)
}

// readDescriptor is ToPropertyDescriptor.
func (m *Machine) readDescriptor(descriptor *Object) (given map[string]Value, isAccessor, isData bool) {
	given = map[string]Value{}
	for _, name := range []string{"enumerable", "configurable", "value", "writable", "get", "set"} {
		p := m.lookup(descriptor, name)
		if p == nil {
			continue
		}
		given[name] = m.read(p, descriptor)
		isData = isData || name == "value" || name == "writable"
		if name == "get" || name == "set" {
			if isAccessor = true; isData || given[name] != nil && !Callable(given[name]) {
				m.ThrowTypeError()
			}
		}
	}
	return given, isAccessor, isData
}

// defineFrom is DefinePropertyOrThrow, with ValidateAndApplyPropertyDescriptor.
func (m *Machine) defineFrom(o *Object, key string, descriptor Value) {
	given, isAccessor, isData := m.readDescriptor(m.needObject(descriptor))
	m.needWholeKey(o, key)
	old := property{flags: configurable}
	updated := property{}
	if p := m.own(o, key); p != nil {
		old, updated = *p, *p
	} else if o.fixed {
		m.ThrowTypeError()
	}
	pick := func(name string, otherwise Value) Value {
		if v, ok := given[name]; ok {
			return v
		}
		return otherwise
	}
	oldAccessor, wasAccessor := old.value.(*accessor)
	switch {
	case isAccessor && wasAccessor:
		if a := (accessor{pick("get", oldAccessor.get), pick("set", oldAccessor.set)}); a != *oldAccessor {
			updated.value = &a
		}
	case isAccessor:
		updated.value, updated.flags = &accessor{given["get"], given["set"]}, updated.flags&^writable
	case isData && wasAccessor:
		updated.value = given["value"]
	default:
		updated.value = pick("value", updated.value)
	}
	for name, flag := range map[string]attributes{"writable": writable, "enumerable": enumerable, "configurable": configurable} {
		if Truthy(pick(name, Bool(updated.flags&flag != 0))) {
			updated.flags |= flag
		} else {
			updated.flags &^= flag
		}
	}
	if old.flags&configurable == 0 && !mayBecome(old, updated) {
		m.ThrowTypeError()
	}
	m.define(o, key, updated.value, updated.flags)
}

// mayBecome reports whether a property that is not configurable may be changed so.
func mayBecome(old, updated property) bool {
	if _, isAccessor := updated.value.(*accessor); old.flags&writable != 0 && !isAccessor {
		return updated.flags|writable == old.flags
	}
	return updated.flags == old.flags && sameValue(old.value, updated.value)
}
