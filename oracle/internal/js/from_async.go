package js

import (
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// fromAsync is Array.fromAsync.
func (m *Machine) fromAsync(this Value, args Args) Value {
	m.needPlainArrays(this)
	m.Note(step.FromAsync)
	source, mapper := args.At(0), args.At(1)
	var items []Value
	add := func(v Value) {
		if mapper != nil {
			mapped := m.Call(mapper, args.At(2), v, Number(len(items)))
			m.MarkOn(step.MapItem, mapped)
			v = m.await(mapped)
		}
		items = append(items, v)
	}
	return m.runAsync(&activation{}, func() Completion {
		if mapper != nil {
			m.NeedCallable(mapper)
		}
		if method := m.getMethod(source, asyncIteratorKey); method != nil {
			m.drainAsync(m.iteratorFrom(source, method, true), add)
		} else if method := m.getMethod(source, iteratorKey); method != nil {
			m.drainAsync(m.asyncFromSync(m.iteratorFrom(source, method, false)), add)
		} else {
			o := m.toObject(source)
			for i := range m.lengthOf(o) {
				v, _ := m.item(o, i)
				add(m.await(v))
			}
		}
		return Completion{returned, m.NewArray(items)}
	})
}

func (m *Machine) drainAsync(it *iterator, add func(Value)) {
	c := m.Try(func() Value {
		for v, ok := it.step(); ok; v, ok = it.step() {
			add(v)
		}
		return nil
	})
	if c.Threw() && it.done && m.host.Deviates(program.FromAsyncLateRejection) {
		it.done = false
	}
	for !it.done {
		var answer Value
		closed := m.Try(func() Value {
			if method := m.getMethod(it.object, "return"); method != nil {
				m.Note(step.CloseAsync)
				answer = m.Call(method, it.object)
				return m.await(answer)
			}
			return nil
		})
		if it.done = !closed.Threw() || !m.host.Deviates(program.FromAsyncCloseFails); it.done {
			break
		}
		if c = closed; answer == nil {
			m.await(&m.NewPromise().Object)
		}
	}
	m.proceed(c)
}
