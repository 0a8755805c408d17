package js

import "github.com/loopcheck/loopcheck/oracle/internal/step"

// runAsync is AsyncFunctionStart.
func (m *Machine) runAsync(a *activation, body func() Completion) Value {
	p := m.NewPromise()
	m.Note(step.AsyncCall)
	m.start(a, body, func(c Completion) {
		if c.Threw() {
			m.Note(step.AsyncThrow)
			p.Reject(c.Value)
			return
		}
		m.Note(step.AsyncReturn)
		m.MarkOn(step.AsyncReturn, c.Value)
		p.resolve(c.Value, step.AsyncAdopts)
	})
	return &p.Object
}

// await is Await.
func (m *Machine) await(v Value) Value { return m.awaitPromise(m.wrapAwaited(v)) }

func (m *Machine) wrapAwaited(v Value) Value {
	if m.running.coroutine == nil {
		m.Fail("syntax error: await outside an async function")
	}
	m.MarkOn(step.Await, v)
	p := This[*Promise](m, m.promiseResolve(m.promise, v))
	switch {
	case v == &p.Object:
		m.Note(step.AwaitPromise)
	case p.state == pending:
		m.Note(step.AwaitThenable)
	default:
		m.Note(step.AwaitValue)
	}
	return &p.Object
}

func (m *Machine) awaitPromise(promise Value) Value {
	co := m.running.coroutine
	This[*Promise](m, promise).react(reaction{waiting: co})
	return m.proceed(co.suspend())
}
