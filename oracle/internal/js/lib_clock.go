package js

import "math"

// epoch is the time at which every run begins.
const epoch = 1_800_000_000_000

type date float64

func (m *Machine) installClock() {
	now := func() float64 {
		m.clockReads++
		return m.host.ReadClock()
	}
	constructor, proto := m.HostClass("Date", m.ObjectProto, func(o *Object, args Args) {
		if len(args) > 0 {
			m.Refuse("a Date other than now")
		}
		o.Slot = date(math.Floor(epoch + now()))
	})
	constructor.Slot.(*native).call = func(Value, Args) Value { m.Refuse("Date as a function"); return nil }
	m.Method(constructor, "now", 0, func(Value, Args) Value { return Number(math.Floor(epoch + now())) })
	for _, name := range []string{"getTime", "valueOf", toPrimitiveKey} {
		m.Method(proto, name, 0, func(this Value, args Args) Value {
			if name == toPrimitiveKey && args.At(0) != String("number") {
				m.Refuse("a Date as text")
			}
			return Number(This[date](m, this))
		})
	}
	m.lack(proto, "Date", "toString toJSON")
	performance := m.NewPartial("performance", m.ObjectProto)
	m.Define(m.Globals, "performance", performance)
	m.Method(performance, "now", 0, func(Value, Args) Value { return Number(now()) })
}
