package js

import "github.com/loopcheck/loopcheck/oracle/internal/step"

// An iterator is an Iterator Record.
type iterator struct {
	m           *Machine
	object      Value
	next        Value
	async, done bool
}

// getIterator is GetIterator.
func (m *Machine) getIterator(v Value, async bool) *iterator {
	if async {
		if method := m.getMethod(v, asyncIteratorKey); method != nil {
			return m.iteratorFrom(v, method, true)
		}
		return m.asyncFromSync(m.getIterator(v, false))
	}
	return m.iteratorFrom(v, m.getMethod(v, iteratorKey), false)
}

func (m *Machine) iteratorFrom(v, method Value, async bool) *iterator {
	o := m.needObject(m.Call(method, v))
	return &iterator{m: m, object: o, next: m.Get(o, "next"), async: async}
}

// call calls a method of the iterator, and returns the result object.
func (it *iterator) call(method Value, args ...Value) *Object {
	result := it.m.Call(method, it.object, args...)
	if it.async {
		result = it.m.await(result)
	}
	return it.m.needObject(result)
}

// skip is IteratorStep. It returns nil at the end.
func (it *iterator) skip() *Object {
	if it.done {
		return nil
	}
	it.done = true // and stays so if anything throws
	result := it.call(it.next)
	if it.done = Truthy(it.m.Get(result, "done")); it.done {
		return nil
	}
	return result
}

// step is IteratorStepValue.
func (it *iterator) step() (v Value, ok bool) {
	result := it.skip()
	if result == nil {
		return nil, false
	}
	it.done = true
	v = it.m.Get(result, "value")
	it.done = false
	return v, true
}

func (it *iterator) rest() (values []Value) {
	for v, ok := it.step(); ok; v, ok = it.step() {
		values = append(values, v)
	}
	return values
}

// close is IteratorClose and AsyncIteratorClose, unless the iterator is done.
func (it *iterator) close(c Completion) Completion {
	if it.done {
		return c
	}
	m := it.m
	closed := m.Try(func() Value {
		method := m.getMethod(it.object, "return")
		if method == nil {
			return nil
		}
		if it.async {
			m.Note(step.CloseAsync)
		} else {
			m.Note(step.CloseIterator)
		}
		return it.call(method)
	})
	if closed.Threw() && !c.Threw() {
		return closed
	}
	return c
}

// each visits the remaining items, and closes the iterator if visit throws.
func (it *iterator) each(visit func(Value)) {
	it.m.proceed(it.close(it.m.Try(func() Value {
		for v, ok := it.step(); ok; v, ok = it.step() {
			visit(v)
		}
		return nil
	})))
}

// Collect returns the items of an iterable.
func (m *Machine) Collect(v Value) []Value { return m.getIterator(v, false).rest() }

func (m *Machine) iteratorResult(v Value, done bool) *Object {
	return m.NewRecord(Field{"value", v}, Field{"done", Bool(done)})
}

// A stepper is the state of a builtin iterator.
type stepper struct{ next func() (Value, bool) }

func (m *Machine) newIterator(next func() (Value, bool)) *Object {
	o := m.NewObject(m.stepperProto)
	o.Slot = &stepper{next}
	return o
}

func (m *Machine) installIterators() {
	self := func(this Value, _ Args) Value { return this }
	m.iteratorProto, m.asyncIteratorProto = m.NewObject(m.ObjectProto), m.NewObject(m.ObjectProto)
	m.Method(m.iteratorProto, iteratorKey, 0, self)
	m.Method(m.asyncIteratorProto, asyncIteratorKey, 0, self)
	m.stepperProto = m.NewObject(m.iteratorProto)
	m.define(m.stepperProto, toStringTagKey, String("the tag of a builtin iterator"), lacking)
	m.Method(m.stepperProto, "next", 0, func(this Value, _ Args) Value {
		s := This[*stepper](m, this)
		if s.next != nil {
			if v, ok := s.next(); ok {
				return m.iteratorResult(v, false)
			}
		}
		s.next = nil
		return m.iteratorResult(nil, true)
	})
}
