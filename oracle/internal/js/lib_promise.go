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
	m.Method(m.promiseProto, "catch", 1, func(this Value, args Args) Value {
		m.MarkOn(step.CatchMethod, this)
		return m.Invoke(this, "then", nil, args.At(0))
	})
	m.Method(m.promiseProto, "finally", 1, m.promiseFinally)
	m.Method(m.promise, "resolve", 1, func(this Value, args Args) Value {
		if len(args) > 0 { // without one it only starts a chain, as nearly every program does
			m.MarkOn(step.PromiseResolve, args[0])
		}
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
		p.proto = m.protoFor(newTarget, m.promiseProto)
	}
	resolve, reject := p.resolvingFunctions()
	m.Note(step.Executor)
	if c := m.Try(func() Value { return m.Call(executor, nil, resolve, reject) }); c.Threw() {
		m.Note(step.ExecutorThrows)
		m.Call(reject, nil, c.Value)
	} else if c.Value != nil {
		m.MarkOn(step.ExecutorResult, c.Value)
	}
	return &p.Object
}

func (m *Machine) promiseThen(this Value, args Args) Value {
	p, unused := This[*Promise](m, this), m.unused
	m.unused = false
	m.markThen(this, args)
	next := m.newCapability(m.speciesOf(this, m.promise))
	next.unused = unused && next.native != nil
	p.react(reaction{onFulfilled: args.At(0), onRejected: args.At(1), next: next})
	return next.promise
}

func (m *Machine) promiseFinally(this Value, args Args) Value {
	m.Note(step.Finally)
	m.MarkOn(step.Finally, this)
	constructor, callback := m.speciesOf(m.needObject(this), m.promise), args.At(0)
	if !Callable(callback) {
		return m.Invoke(this, "then", callback, callback)
	}
	restoring := func(kind completionKind) Value {
		return m.newHandler(func(outcome Value) Value {
			m.Mark(step.FinallyCallback, Completion{kind: kind}.outcome())
			returned := m.Call(callback, nil)
			m.MarkOn(step.FinallyResult, returned)
			waited := m.promiseResolve(constructor, returned)
			restore := m.NewFunction("", 0, func(Value, Args) Value { return m.proceed(Completion{kind, outcome}) })
			return m.Invoke(waited, "then", restore)
		})
	}
	return m.Invoke(this, "then", restoring(normal), restoring(thrown))
}

func (m *Machine) promiseTry(this Value, args Args) Value {
	m.needObject(this)
	m.Note(step.Try)
	m.MarkArguments(args.From(1))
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
