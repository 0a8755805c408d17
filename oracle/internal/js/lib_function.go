package js

import "slices"

func (m *Machine) installFunction() {
	proto := m.functionProto
	refuse := func(Args, *Object) *Object { m.Refuse("making a function from text"); return nil }
	m.globalClass("Function", 1, proto, refuse).call = func(Value, Args) Value { return refuse(nil, nil) }
	m.Method(proto, "call", 1, func(this Value, args Args) Value { return m.Call(this, args.At(0), args.From(1)...) })
	m.Method(proto, "apply", 2, func(this Value, args Args) Value {
		if m.NeedCallable(this); Nullish(args.At(1)) {
			return m.Call(this, args.At(0))
		}
		return m.Call(this, args.At(0), m.listFrom(args[1])...)
	})
	m.Method(proto, "bind", 1, m.bindFunction)
}

func (m *Machine) bindFunction(target Value, bound Args) Value {
	name, _ := m.Get(m.NeedCallable(target), "name").(String)
	with := func(args Args) Args {
		m.Spend(len(bound) + len(args))
		return slices.Concat(bound.From(1), args)
	}
	f := m.newNative("bound "+string(m.newString(string(name))), max(0, m.lengthOf(target)-len(bound.From(1))),
		func(_ Value, args Args) Value { return m.Call(target, bound.At(0), with(args)...) })
	if f.bound = target; isConstructor(target) {
		f.construct = func(args Args, newTarget *Object) *Object {
			if newTarget == &f.Object {
				return m.construct(target, with(args), target)
			}
			return m.construct(target, with(args), newTarget)
		}
	}
	return &f.Object
}
