package js

import "github.com/loopcheck/loopcheck/oracle/internal/step"

// An asyncGenerator follows https://tc39.es/ecma262/#sec-asyncgenerator-objects.
type asyncGenerator struct {
	m *Machine
	body
	queue []request
}

type request struct {
	Completion
	answer *Promise
}

// requestAsync is next, return and throw.
func (m *Machine) requestAsync(this Value, c Completion) Value {
	answer := m.NewPromise()
	g, ok := SlotOf[*asyncGenerator](this)
	if !ok {
		answer.Reject(m.NewError("TypeError"))
		return &answer.Object
	}
	m.Mark(step.AsyncGenerator, c.exit())
	if g.state == completed {
		m.Mark(step.LateRequest, c.exit())
	}
	if g.state == suspendedStart && c.kind != normal {
		g.state = completed
	}
	switch {
	case g.state == completed && c.kind == normal:
		answer.Resolve(m.iteratorResult(nil, true))
	case g.state == completed && c.Threw():
		answer.Reject(c.Value)
	default:
		g.enqueue(request{c, answer})
	}
	return &answer.Object
}

func (g *asyncGenerator) enqueue(r request) {
	g.queue = append(g.queue, r)
	switch g.state {
	case completed:
		g.state = drainingQueue
		g.awaitReturn()
	case suspendedStart, suspendedYield:
		g.resume(g.m, r.Completion, func(result Completion) {
			g.state = drainingQueue
			g.m.Mark(step.GeneratorEnds, result.exit())
			if len(g.queue) > 1 {
				g.m.Mark(step.RequestsLeft, result.exit())
			}
			g.finishStep(result)
		})
	case executing, drainingQueue:
		g.m.Note(step.QueuedRequest)
		g.m.Mark(step.QueuedRequest, r.exit())
	}
}

// completeStep is AsyncGeneratorCompleteStep.
func (g *asyncGenerator) completeStep(c Completion, done bool) {
	answer := g.queue[0].answer
	if g.queue = g.queue[1:]; c.Threw() {
		answer.Reject(c.Value)
	} else {
		answer.Resolve(g.m.iteratorResult(c.Value, done))
	}
}

// finishStep answers the oldest request for the last time, then is AsyncGeneratorDrainQueue.
func (g *asyncGenerator) finishStep(c Completion) {
	for g.completeStep(c, true); len(g.queue) > 0; g.completeStep(c, true) {
		g.m.Mark(step.LateRequest, g.queue[0].exit())
		switch c = g.queue[0].Completion; c.kind {
		case returned:
			g.awaitReturn()
			return
		case normal:
			c.Value = nil
		default:
		}
	}
	g.state = completed
}

// awaitReturn is AsyncGeneratorAwaitReturn.
func (g *asyncGenerator) awaitReturn() {
	m := g.m
	m.Note(step.ReturnWhenIdle)
	m.MarkOn(step.ReturnWhenIdle, g.queue[0].Value)
	m.MarkOn(step.Await, g.queue[0].Value)
	wrapped := m.Try(func() Value { return m.promiseResolve(m.promise, g.queue[0].Value) })
	if wrapped.Threw() {
		m.enter() // a long queue of these recurses
		g.finishStep(wrapped)
		m.depth--
		return
	}
	This[*Promise](m, wrapped.Value).react(reaction{settled: func(c Completion) {
		m.Mark(step.Await, c.outcome())
		g.finishStep(c)
	}})
}

// yield is AsyncGeneratorYield, with AsyncGeneratorUnwrapYieldResumption. It also
// reports whether next is the rejection of a value that was given to return().
func (g *asyncGenerator) yield(v Value) (next Completion, rejectedReturn bool) {
	m := g.m
	m.Note(step.AsyncYield)
	m.MarkOn(step.AsyncYield, v)
	if g.completeStep(Completion{normal, v}, false); len(g.queue) > 0 {
		next = g.queue[0].Completion
	} else {
		g.state = suspendedYield
		next = g.scope.coroutine.suspend()
	}
	if next.kind != returned {
		return next, false
	}
	m.MarkOn(step.ReturnAtYield, next.Value)
	wrapped := m.Try(func() Value { return m.wrapAwaited(next.Value) })
	if wrapped.Threw() {
		return wrapped, false
	}
	next = m.attempt(func() Completion { return Completion{returned, m.awaitPromise(wrapped.Value)} })
	return next, next.Threw()
}
