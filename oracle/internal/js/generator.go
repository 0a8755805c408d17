package js

import (
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

type generatorState uint8

const (
	suspendedStart generatorState = iota
	suspendedYield
	executing
	drainingQueue
	completed
)

// A body is a generator's code, and how far it has got.
type body struct {
	code  *program.Function
	scope *scope
	state generatorState
}

// resume runs the body on from where it is suspended.
func (b *body) resume(m *Machine, with Completion, ended func(Completion)) {
	started := b.state != suspendedStart
	if b.state = executing; started {
		b.scope.coroutine.resume(with)
	} else {
		m.start(b.scope.activation, func() Completion { return m.execAll(b.code.Body, b.scope) }, ended)
	}
}

func (m *Machine) generatorProtoFor(code *program.Function) *Object {
	if code.Async {
		return m.asyncGeneratorProto
	}
	return m.generatorProto
}

func (m *Machine) newGenerator(f *closure, s *scope) Value {
	o := m.NewObject(m.protoFor(&f.Object, m.generatorProtoFor(f.code)))
	if f.code.Async {
		s.generator = &asyncGenerator{m: m, body: body{code: f.code, scope: s}}
		o.Slot = s.generator
	} else {
		o.Slot = &body{code: f.code, scope: s}
	}
	return o
}

// resumeGenerator is GeneratorResume and GeneratorResumeAbrupt.
func (m *Machine) resumeGenerator(g *body, with Completion) Value {
	if g.state == executing {
		m.ThrowTypeError()
	}
	if g.state == suspendedStart && with.kind != normal {
		g.state = completed
	}
	if g.state != completed {
		g.resume(m, with, func(Completion) { g.state = completed })
		if with = g.scope.coroutine.message; g.state != completed {
			g.state = suspendedYield
			return with.Value
		}
	}
	if m.rethrow(with).kind == normal {
		return m.iteratorResult(nil, true)
	}
	return m.iteratorResult(with.Value, true)
}

// yieldResult is GeneratorYield.
func (m *Machine) yieldResult(result Value) Completion {
	co := m.running.coroutine
	co.message = Completion{normal, result}
	return co.suspend()
}

func (m *Machine) evalYield(e *program.Yield, s *scope) Value {
	var v Value
	if e.Value != nil {
		v = m.eval(e.Value, s)
	}
	if m.At = e.Pos; m.running.coroutine == nil {
		m.Fail("syntax error: yield outside a generator")
	}
	m.MarkOn(step.Yield, v)
	switch {
	case e.Delegate:
		return m.delegate(v, s.generator)
	case s.generator != nil:
		next, _ := s.generator.yield(m.await(v))
		return m.proceed(next)
	}
	return m.proceed(m.yieldResult(m.iteratorResult(v, false)))
}

// delegate evaluates yield*, in an async generator if g is set.
func (m *Machine) delegate(iterable Value, g *asyncGenerator) Value {
	it := m.getIterator(iterable, g != nil)
	if it.async {
		m.Note(step.AsyncDelegate)
	} else {
		m.Note(step.Delegate)
	}
	for received := (Completion{}); ; {
		result := it.call(m.delegatedMethod(it, received), received.Value)
		switch done := Truthy(m.Get(result, "done")); {
		case done && received.kind == returned:
			return m.proceed(Completion{returned, m.Get(result, "value")})
		case done:
			return m.Get(result, "value")
		case it.async:
			var rejected bool
			if received, rejected = g.yield(m.Get(result, "value")); rejected && m.host.Deviates(program.RejectedReturnResumes) {
				received.kind = normal
			}
		default:
			received = m.yieldResult(result)
		}
	}
}

// delegatedMethod returns the inner iterator's method for a request, and ends
// the yield* if it has none.
func (m *Machine) delegatedMethod(it *iterator, received Completion) (method Value) {
	if received.kind != normal {
		m.Mark(step.DelegateLeft, received.exit())
	}
	switch received.kind {
	case thrown:
		if method = m.getMethod(it.object, "throw"); method == nil {
			m.Mark(step.NoSuchMethod, step.ByThrow)
			m.proceed(it.close(Completion{}))
			m.ThrowTypeError()
		}
	case returned:
		if method = m.getMethod(it.object, "return"); method == nil {
			m.Mark(step.NoSuchMethod, step.ByReturn)
			if it.async {
				received.Value = m.await(received.Value)
			}
			m.proceed(received)
		}
	default:
		method = it.next
	}
	return method
}

type functionKind struct{ async, generator bool }

// requests lists the methods that all kinds of generator have.
var requests = []struct {
	name        string
	kind        completionKind
	sync, async step.Op
}{
	{"next", normal, step.GeneratorNext, step.AsyncNext},
	{"return", returned, step.GeneratorReturn, step.AsyncReturnInto},
	{"throw", thrown, step.GeneratorThrow, step.AsyncThrowInto},
}

func (m *Machine) installGenerators() {
	m.generatorProto, m.asyncGeneratorProto = m.NewObject(m.iteratorProto), m.NewObject(m.asyncIteratorProto)
	m.fromSyncProto = m.NewObject(m.asyncIteratorProto)
	for _, request := range requests {
		m.Method(m.generatorProto, request.name, 1, func(this Value, args Args) Value {
			m.Note(request.sync)
			return m.resumeGenerator(This[*body](m, this), Completion{request.kind, args.At(0)})
		})
		m.Method(m.asyncGeneratorProto, request.name, 1, func(this Value, args Args) Value {
			m.Note(request.async)
			return m.requestAsync(this, Completion{request.kind, args.At(0)})
		})
		m.Method(m.fromSyncProto, request.name, 1, func(this Value, args Args) Value {
			return m.requestFromSync(This[*iterator](m, this), request.kind, args)
		})
	}
	m.functionKinds = map[functionKind]*Object{
		{async: true}:                  m.newFunctionKind("Async", nil),
		{generator: true}:              m.newFunctionKind("Generator", m.generatorProto),
		{async: true, generator: true}: m.newFunctionKind("AsyncGenerator", m.asyncGeneratorProto),
	}
}

// newFunctionKind returns the prototype of the functions of one kind.
func (m *Machine) newFunctionKind(name string, instances *Object) *Object {
	proto := m.NewObject(m.functionProto)
	constructor := m.newClass(name+"Function", 1, proto, func(Args, *Object) *Object {
		m.Refuse("making a function from text")
		return nil
	})
	constructor.call = func(Value, Args) Value { return constructor.construct(nil, nil) }
	m.define(proto, "constructor", &constructor.Object, configurable)
	m.tag(proto, name+"Function")
	if instances != nil {
		m.define(proto, "prototype", instances, configurable)
		m.define(instances, "constructor", proto, configurable)
		m.tag(instances, name)
	}
	return proto
}
