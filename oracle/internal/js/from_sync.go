package js

import (
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// asyncFromSync is CreateAsyncFromSyncIterator.
func (m *Machine) asyncFromSync(sync *iterator) *iterator {
	m.Note(step.FromSync)
	o := m.NewObject(m.fromSyncProto)
	o.Slot = sync
	return &iterator{m: m, object: o, next: m.Get(o, "next"), async: true}
}

// wrapperDeviates decides at each place, since a compiler brings its own wrappers for the syntax
// and leaves Array.fromAsync with the engine's.
func (m *Machine) wrapperDeviates(d program.Deviations) bool {
	return m.host.Deviates(d) && m.host.Choose(2) == 0
}

// requestFromSync is the wrapper's next, return and throw.
func (m *Machine) requestFromSync(sync *iterator, kind completionKind, args Args) Value {
	answer := m.NewPromise()
	c := m.Try(func() Value {
		method := sync.next
		switch kind {
		case returned:
			if method = m.getMethod(sync.object, "return"); method == nil {
				answer.Resolve(m.iteratorResult(args.At(0), true))
				return nil
			}
		case thrown:
			if method = m.getMethod(sync.object, "throw"); method == nil {
				if m.wrapperDeviates(program.SyncIteratorLeftOpen) {
					m.Throw(args.At(0))
				}
				m.proceed(sync.close(Completion{}))
				m.ThrowTypeError()
			}
		default:
		}
		called := m.Try(func() Value {
			m.continueFromSync(sync, sync.call(method, args...), answer, kind != returned)
			return nil
		})
		if called.Threw() && kind != returned && m.wrapperDeviates(program.ClosesAfterThrow) {
			sync.close(called)
		}
		return m.proceed(called)
	})
	if c.Threw() {
		answer.Reject(c.Value)
	}
	return &answer.Object
}

// continueFromSync is AsyncFromSyncIteratorContinuation.
func (m *Machine) continueFromSync(sync *iterator, result *Object, answer *Promise, closeOnRejection bool) {
	done, value := Truthy(m.Get(result, "done")), m.Get(result, "value")
	m.MarkOn(step.SyncItem, value)
	settled := func(c Completion) {
		if !c.Threw() {
			answer.Resolve(m.iteratorResult(c.Value, done))
			return
		}
		m.Note(step.FromSyncRejects)
		if closeOnRejection && !done && !m.wrapperDeviates(program.SyncIteratorLeftOpen) {
			sync.close(c)
		}
		answer.Reject(c.Value)
	}
	if wrapped := m.Try(func() Value { return m.promiseResolve(m.promise, value) }); wrapped.Threw() {
		settled(wrapped)
	} else {
		This[*Promise](m, wrapped.Value).react(reaction{settled: settled})
	}
}
