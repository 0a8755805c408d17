package js

import (
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) installPromise() {
	m.promiseProto = m.NewObject(m.ObjectProto)
	m.promise = &m.globalClass("Promise", 1, m.promiseProto, m.constructPromise).Object
	m.tag(m.promiseProto, "Promise")
	m.ownSpecies(m.promise)
	m.Method(m.promiseProto, "then", 2, m.promiseThen)
	m.Method(m.promiseProto, "catch", 1, func(this Value, args Args) Value { return m.Invoke(this, "then", nil, args.At(0)) })
	m.Method(m.promiseProto, "finally", 1, m.promiseFinally)
	m.Method(m.promise, "resolve", 1, func(this Value, args Args) Value {
		p := m.promiseResolve(m.needObject(this), args.At(0))
		if p == args.At(0) {
			m.Note(step.ResolveSame)
		}
		return p
	})
	m.Method(m.promise, "reject", 1, func(this Value, args Args) Value {
		return m.newSettled(this, Completion{thrown, args.At(0)})
	})
	m.Method(m.promise, "withResolvers", 0, func(this Value, _ Args) Value {
		m.Note(step.WithResolvers)
		c := m.newFullCapability(this)
		return m.NewRecord(Field{"promise", c.promise}, Field{"resolve", c.resolve}, Field{"reject", c.reject})
	})
	m.Method(m.promise, "try", 1, m.promiseTry)
	m.combinator("all", step.All, (*combination).all)
	m.combinator("allSettled", step.AllSettled, (*combination).allSettled)
	m.combinator("any", step.Any, (*combination).any)
	m.combinator("race", step.Race, (*combination).race)
	m.lack(m.promise, "Promise", "allKeyed allSettledKeyed")
}

func (m *Machine) constructPromise(args Args, newTarget *Object) *Object {
	executor := m.NeedCallable(args.At(0))
	p := m.NewPromise()
	if newTarget != m.promise {
		m.Note(step.Species)
		p.proto = m.ProtoFor(newTarget, m.promiseProto)
	}
	resolve, reject := p.resolvingFunctions()
	m.Note(step.Executor)
	if c := m.Try(func() Value { return m.Call(executor, nil, resolve, reject) }); c.Threw() {
		m.Note(step.ExecutorThrows)
		m.Call(reject, nil, c.Value)
	}
	return &p.Object
}

func (m *Machine) promiseThen(this Value, args Args) Value {
	p, unused := This[*Promise](m, this), m.unused
	m.unused = false
	next := m.newCapability(m.speciesOf(this, m.promise))
	next.unused = unused && next.native != nil
	p.react(reaction{onFulfilled: args.At(0), onRejected: args.At(1), next: next})
	return next.promise
}

func (m *Machine) promiseFinally(this Value, args Args) Value {
	m.Note(step.Finally)
	constructor, callback := m.speciesOf(m.needObject(this), m.promise), args.At(0)
	if !Callable(callback) {
		return m.Invoke(this, "then", callback, callback)
	}
	restoring := func(kind completionKind) Value {
		return m.newHandler(func(outcome Value) Value {
			waited := m.promiseResolve(constructor, m.Call(callback, nil))
			restore := m.NewFunction("", 0, func(Value, Args) Value { return m.proceed(Completion{kind, outcome}) })
			return m.Invoke(waited, "then", restore)
		})
	}
	return m.Invoke(this, "then", restoring(normal), restoring(thrown))
}

func (m *Machine) promiseTry(this Value, args Args) Value {
	m.needObject(this)
	m.Note(step.Try)
	call := func() Value { return m.Call(args.At(0), nil, args.From(1)...) }
	if m.host.Deviates(program.TryWraps) {
		next := m.newCapability(this)
		m.settle(&next, m.Try(call), step.AdoptionJob)
		return next.promise
	}
	c := m.Try(call)
	if c.Threw() {
		return m.newSettled(this, c)
	}
	return m.promiseResolve(this, c.Value)
}

// A combination is one call of Promise.all, allSettled, any or race.
type combination struct {
	m *Machine
	capability
	results   []Value
	remaining int
}

// combinator defines one of the four. They differ in the handlers that each item gets.
func (m *Machine) combinator(name string, op step.Op, handlers func(*combination, step.Op) (onFulfilled, onRejected Value)) {
	m.Method(m.promise, name, 1, func(this Value, args Args) Value {
		m.Note(op)
		c := &combination{m: m, capability: m.newFullCapability(this), remaining: 1}
		outcome := m.Try(func() Value {
			resolve := m.NeedCallable(m.Get(this, "resolve"))
			m.getIterator(args.At(0), false).each(func(item Value) {
				c.results = append(c.results, nil)
				ops := m.Ops
				wrapped := m.Call(resolve, this, item)
				if !ops.Has(step.ResolveSame) { // the program did not ask for this step
					m.Ops.Remove(step.ResolveSame)
				}
				onFulfilled, onRejected := handlers(c, op)
				c.remaining++
				m.Invoke(wrapped, "then", onFulfilled, onRejected)
			})
			if c.remaining--; c.remaining == 0 && op == step.Any {
				m.Throw(m.newAggregateError(c.results))
			} else if c.remaining == 0 && op != step.Race {
				c.finish(op)
			}
			return nil
		})
		if outcome.Threw() {
			m.Call(c.reject, nil, outcome.Value)
		}
		return c.promise
	})
}

func (c *combination) finish(op step.Op) Value {
	if op == step.Any {
		return c.m.Call(c.reject, nil, c.m.newAggregateError(c.results))
	}
	return c.m.Call(c.resolve, nil, c.m.NewArray(c.results))
}

// element returns a handler that records the newest item's result, unless called is set.
func (c *combination) element(op step.Op, called *bool, result func(Value) Value) Value {
	i := len(c.results) - 1
	return c.m.newHandler(func(v Value) Value {
		if *called {
			return nil
		}
		*called, c.results[i] = true, result(v)
		if c.remaining--; c.remaining == 0 {
			return c.finish(op)
		}
		return nil
	})
}

func identity(v Value) Value { return v }

func (c *combination) all(op step.Op) (onFulfilled, onRejected Value) {
	return c.element(op, new(bool), identity), c.reject
}

func (c *combination) any(op step.Op) (onFulfilled, onRejected Value) {
	return c.resolve, c.element(op, new(bool), identity)
}

func (c *combination) race(step.Op) (onFulfilled, onRejected Value) { return c.resolve, c.reject }

func (c *combination) allSettled(op step.Op) (onFulfilled, onRejected Value) {
	called := new(bool)
	as := func(status String, name string) Value {
		return c.element(op, called, func(v Value) Value { return c.m.NewRecord(Field{"status", status}, Field{name, v}) })
	}
	return as("fulfilled", "value"), as("rejected", "reason")
}
