package js

import (
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Promise follows https://tc39.es/ecma262/#sec-promise-abstract-operations.
type Promise struct {
	Object
	m       *Machine
	state   promiseState
	handled bool
	// followsThenable says that it was last resolved with a thenable that is no promise.
	followsThenable bool
	result          Value
	reactions       []*reaction
}

type promiseState uint8

const (
	pending promiseState = iota
	fulfilled
	rejected
)

// A reaction waits for a promise: handlers with the promise that they settle, a
// suspended function, or a step of the specification.
type reaction struct {
	onFulfilled, onRejected Value
	next                    capability
	waiting                 *coroutine
	settled                 func(Completion)
	at                      program.Pos
}

// A capability is a PromiseCapability Record. For a promise that the oracle made
// itself and settles once, native stands in for the functions.
type capability struct {
	promise         *Object
	resolve, reject Value
	native          *Promise
	// unused says that the promise came from a then() or catch() that is a whole statement.
	unused bool
}

// NewPromise returns a pending promise.
func (m *Machine) NewPromise() *Promise {
	p := m.slabs.promises.next()
	p.m = m
	m.initObject(&p.Object, m.promiseProto, p)
	return p
}

// Handled reports whether p has ever had a handler.
func (p *Promise) Handled() bool { return p.handled }

// Result returns the value or the reason of a settled promise.
func (p *Promise) Result() Value { return p.result }

// resolvingFunctions is CreateResolvingFunctions.
func (p *Promise) resolvingFunctions() (resolve, reject Value) {
	m, resolved := p.m, false
	once := func(settle func(*Promise, Value)) Value {
		f := m.newNative("", 1, func(_ Value, args Args) Value {
			if resolved {
				m.Note(step.ResolveAgain)
				m.MarkOn(step.ResolveAgain, args.At(0))
			} else {
				resolved = true
				settle(p, args.At(0))
			}
			return nil
		})
		f.spent = &resolved
		return &f.Object
	}
	return once((*Promise).Resolve), once((*Promise).Reject)
}

// Resolve resolves a promise that has not been resolved.
func (p *Promise) Resolve(v Value) { p.resolve(v, step.AdoptionJob) }

// resolve takes the given step too if v has to be adopted.
func (p *Promise) resolve(v Value, adopting step.Op) {
	m := p.m
	m.MarkOn(step.Resolve, v)
	if p.followsThenable {
		m.MarkOn(step.ThenableAnswers, v)
	}
	p.followsThenable = false
	o, ok := v.(*Object)
	if !ok {
		p.settle(fulfilled, v)
		return
	}
	if o == &p.Object {
		m.Note(step.SelfResolution)
		p.Reject(m.NewError("TypeError"))
		return
	}
	switch then := m.Try(func() Value { return m.Get(o, "then") }); {
	case then.Threw():
		m.Note(step.ThenableThrows)
		p.Reject(then.Value)
	case Callable(then.Value):
		m.Ops.Add(adopting)
		if adopting != step.AdoptionJob {
			m.MarkOn(adopting, v)
		}
		p.adopt(o, then.Value)
	default:
		p.settle(fulfilled, v)
	}
}

// adopt queues NewPromiseResolveThenableJob.
func (p *Promise) adopt(thenable *Object, then Value) {
	m := p.m
	m.host.Enqueue(Job{step.AdoptionJob, m.At, then, func() {
		resolve, reject := p.resolvingFunctions()
		m.MarkOn(step.AdoptionJob, thenable)
		if c := m.Try(func() Value { return m.Call(then, thenable, resolve, reject) }); c.Threw() {
			m.Note(step.ThenableThrows)
			m.Call(reject, nil, c.Value)
		}
	}})
	if _, ok := thenable.Slot.(*Promise); ok {
		m.Note(step.AdoptPromise)
		m.MarkOn(step.AdoptPromise, thenable)
	} else {
		p.followsThenable = true
		m.Note(step.AdoptThenable)
		m.MarkOn(step.AdoptThenable, thenable)
	}
}

// Reject rejects a promise that has not been resolved.
func (p *Promise) Reject(reason Value) {
	p.m.MarkOn(step.Reject, reason)
	if p.followsThenable {
		p.m.Mark(step.ThenableAnswers, step.AfterRejection)
	}
	if !p.handled {
		p.m.host.TrackRejection(p, false)
	}
	p.settle(rejected, reason)
}

func (p *Promise) settle(state promiseState, result Value) {
	reactions := p.reactions
	p.state, p.result, p.reactions = state, result, nil
	if len(reactions) > 1 {
		p.m.Mark(step.Handlers, step.Amount(len(reactions))|p.outcome().outcome())
	}
	for _, r := range reactions {
		p.queue(r)
	}
	if state == rejected {
		p.m.Note(step.Reject)
	} else if len(reactions) > 0 {
		p.m.Note(step.Fulfil)
	}
}

// react is PerformPromiseThen.
func (p *Promise) react(with reaction) {
	m := p.m
	r := m.slabs.reactions.next()
	*r = with
	m.Spend(objectWork)
	m.MarkOn(step.Subscribe, &p.Object)
	if p.state == rejected && !p.handled {
		m.host.TrackRejection(p, true)
	}
	if r.at, p.handled = m.At, true; p.state == pending {
		p.reactions = append(p.reactions, r)
		m.Note(step.ThenPending)
	} else {
		p.queue(r)
		m.Note(step.ThenSettled)
		m.MarkOn(step.ThenSettled, &p.Object)
	}
}

// queue queues NewPromiseReactionJob.
func (p *Promise) queue(r *reaction) {
	job := Job{step.Reaction, r.at, r.handler(p.state), func() { p.run(r) }}
	switch {
	case r.waiting != nil:
		if job.Op = step.Resume; p.state == rejected {
			job.Op = step.ResumeThrow
		}
		if f := r.waiting.activation.callee; f != nil {
			job.Callback = &f.Object
		}
	case r.settled == nil && job.Callback == nil:
		job.Op = step.PassThrough
	}
	p.m.host.Enqueue(job)
}

// handler returns the function that r has for an outcome, if any.
func (r *reaction) handler(state promiseState) Value {
	handler := r.onFulfilled
	if state == rejected {
		handler = r.onRejected
	}
	if !Callable(handler) {
		return nil
	}
	return handler
}

// outcome returns how a settled promise ended.
func (p *Promise) outcome() Completion {
	if p.state == rejected {
		return Completion{thrown, p.result}
	}
	return Completion{normal, p.result}
}

// run is the job of one of p's reactions.
func (p *Promise) run(r *reaction) {
	outcome := p.outcome()
	switch handler := r.handler(p.state); {
	case r.waiting != nil:
		p.m.Mark(step.Await, outcome.outcome())
		r.waiting.resume(outcome)
	case r.settled != nil:
		r.settled(outcome)
	case handler == nil:
		p.m.Mark(step.PassThrough, outcome.outcome())
		p.m.settle(&r.next, outcome, step.AdoptionJob)
	default:
		p.m.Mark(step.Reaction, outcome.outcome())
		if p.state == rejected && !r.next.unused {
			p.m.Mark(step.Recover, 0)
		}
		p.m.handle(handler, p.result, &r.next)
	}
}

func (m *Machine) handle(handler, v Value, next *capability) {
	if f, ok := SlotOf[*native](handler); ok && f.host {
		m.Note(step.HostHandler)
	}
	c := m.Try(func() Value { return m.Call(handler, nil, v) })
	if c.Threw() {
		m.Note(step.HandlerThrows)
	}
	m.settle(next, c, step.HandlerAdopts)
}

// settle calls a capability's resolve or reject function with the outcome.
func (m *Machine) settle(next *capability, c Completion, adopting step.Op) {
	switch {
	case next.native != nil && c.Threw():
		next.native.Reject(c.Value)
	case next.unused && isObject(c.Value) && m.host.Deviates(program.UnusedThenDropped):
	case next.native != nil:
		next.native.resolve(c.Value, adopting)
	case c.Threw():
		m.Call(next.reject, nil, c.Value)
	default:
		m.Call(next.resolve, nil, c.Value)
	}
}

// newCapability is NewPromiseCapability, for a promise that settle settles once.
func (m *Machine) newCapability(constructor Value) capability {
	if constructor == m.promise {
		p := m.NewPromise()
		return capability{promise: &p.Object, native: p}
	}
	m.Note(step.Species)
	var c capability
	executor := m.NewFunction("", 2, func(_ Value, args Args) Value {
		if c.resolve != nil || c.reject != nil {
			m.ThrowTypeError()
		}
		c.resolve, c.reject = args.At(0), args.At(1)
		return nil
	})
	c.promise = m.construct(constructor, Args{executor}, constructor)
	m.NeedCallable(c.resolve)
	m.NeedCallable(c.reject)
	return c
}

// newFullCapability is NewPromiseCapability, for functions that are handed on.
func (m *Machine) newFullCapability(constructor Value) capability {
	c := m.newCapability(constructor)
	if c.native != nil {
		c.resolve, c.reject = c.native.resolvingFunctions()
		c.native = nil
	}
	return c
}

// promiseResolve is PromiseResolve.
func (m *Machine) promiseResolve(constructor, v Value) Value {
	m.MarkOn(step.Cast, v)
	if _, ok := SlotOf[*Promise](v); ok && m.Get(v, "constructor") == constructor {
		return v
	}
	return m.newSettled(constructor, Completion{normal, v})
}

func (m *Machine) newSettled(constructor Value, c Completion) Value {
	next := m.newCapability(constructor)
	m.settle(&next, c, step.AdoptionJob)
	return next.promise
}

// speciesOf is SpeciesConstructor.
func (m *Machine) speciesOf(o Value, fallback *Object) Value {
	constructor := m.Get(o, "constructor")
	if constructor == nil || constructor == fallback && fallback.intrinsic {
		return fallback
	}
	species := m.Get(m.needObject(constructor), speciesKey)
	if Nullish(species) {
		return fallback
	}
	if !isConstructor(species) {
		m.ThrowTypeError()
	}
	return species
}
