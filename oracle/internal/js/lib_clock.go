package js

import "math"

// epoch is the time at which every run begins.
const epoch = 1_800_000_000_000

// A date is the slot of a Date.
type date struct{ *timeValue }

func (m *Machine) dateNow() *timeValue {
	return m.readClock(dateClock, math.Floor(epoch+m.host.ReadClock()))
}

// PerformanceNow returns the milliseconds since the run began.
func (m *Machine) PerformanceNow() Value { return m.readClock(performanceClock, m.host.ReadClock()) }

// FrameTime returns the time of a frame that begins now, which may lag behind PerformanceNow.
func (m *Machine) FrameTime() Value { return m.readClock(frameClock, m.host.ReadClock()) }

func (m *Machine) installClock() {
	constructor, proto := m.HostClass("Date", m.ObjectProto, func(o *Object, args Args) {
		if len(args) > 0 {
			m.Refuse("a Date other than now")
		}
		o.Slot = date{m.dateNow()}
	})
	constructor.Slot.(*native).call = func(Value, Args) Value { m.Refuse("Date as a function"); return nil }
	m.Method(constructor, "now", 0, func(Value, Args) Value { return m.dateNow() })
	for _, name := range []string{"getTime", "valueOf", toPrimitiveKey} {
		m.Method(proto, name, 0, func(this Value, args Args) Value {
			if name == toPrimitiveKey && args.At(0) != String("number") {
				m.Refuse("a Date as text")
			}
			return This[date](m, this).timeValue
		})
	}
	performance := m.NewPartial("performance", m.ObjectProto)
	m.Define(m.Globals, "performance", performance)
	m.Method(performance, "now", 0, func(Value, Args) Value { return m.PerformanceNow() })
}
