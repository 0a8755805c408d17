// Package js interprets a subset of JavaScript by the algorithms of ECMA-262
// (https://tc39.es/ecma262/). It refuses whatever it does not model.
//
// A JavaScript exception, a refusal and a spent budget all leave by panic. Try
// catches the first kind, and Machine's user catches the rest.
package js

import (
	"context"
	"fmt"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// Limits on one run.
const (
	// MaxWork bounds time and memory together: a unit is one node evaluated, or
	// about 16 bytes allocated.
	MaxWork      = 24_000_000
	maxCallDepth = 5000
	maxEvalDepth = 100_000

	objectWork = 10
	// pollWork is the work between two looks at the context, which takes about a millisecond.
	pollWork = 50_000
)

// A Host is what the language asks of the event loop around it.
type Host interface {
	Enqueue(Job)
	// TrackRejection is HostPromiseRejectionTracker.
	TrackRejection(p *Promise, handled bool)
	Print(text string)
	// ReadClock returns the milliseconds since the run began.
	ReadClock() float64
	// Spin runs a busy-wait, whose deadline comes from the latest reading of the clock.
	Spin(wait func())
	// Deviates reports whether the run takes the given departure from the standards.
	Deviates(program.Deviations) bool
}

// A Job is a microtask.
type Job struct {
	Op step.Op
	// At is where the job was asked for, and Callback is what it will call, if known.
	At       program.Pos
	Callback Value
	Run      func()
}

// OutOfWork is the panic of a run that did all the work it may.
type OutOfWork struct{}

// Cancelled is the panic of a run whose context has ended.
type Cancelled struct{}

// A Machine is one realm. It is built once and then runs many programs in turn.
type Machine struct {
	intrinsics
	// Require loads a module by name, if the host has any.
	Require  func(name string) Value
	host     Host
	building bool
	slabs    slabs
	run
}

// run is the part of a Machine that each program starts afresh.
type run struct {
	// At is the place being evaluated.
	At   program.Pos
	Work int
	// Ops holds the steps taken, each of which Observer is told of, if set.
	Ops      step.Set
	Observer func(step.Op)
	Global   *Object

	file       string
	ctx        context.Context
	allowance  int
	nextPoll   int // the work at which to look at ctx and allowance again
	running    *activation
	depth      int
	showing    bool       // console.log is reading its arguments
	abrupt     Completion // what the current panic carries, if JavaScript can catch it
	undo       []savedObject
	coroutines []*coroutine
	symbols    int
	clockReads int
	effects    int // counts steps, assignments and changes to collections
	// unused says that the method now being called is a then() or catch() whose result is dropped.
	unused bool
	// argumentUsers caches which functions mention arguments.
	argumentUsers map[*program.Function]bool
}

type savedObject struct {
	object *Object
	was    Object
}

// New builds a realm, to which install adds the host's globals.
func New(host Host, install func(*Machine)) *Machine {
	m := &Machine{host: host, building: true, run: run{nextPoll: MaxWork}}
	m.installLibrary()
	install(m)
	m.building = false
	return m
}

// Begin readies the realm for a program from the named file, which may do so much work.
func (m *Machine) Begin(ctx context.Context, file string, work int) {
	m.run = run{file: file, ctx: ctx, allowance: work, nextPoll: min(work, pollWork)}
	m.Global = m.NewObject(m.Globals)
}

// End stops the functions that are still suspended, and undoes all patches.
func (m *Machine) End() {
	m.abrupt = Completion{}
	for len(m.coroutines) > 0 {
		m.coroutines[0].close()
	}
	for _, saved := range m.undo {
		*saved.object = saved.was
	}
	m.run = run{}
	m.slabs.reset()
}

// Note records that a step is taken.
func (m *Machine) Note(op step.Op) {
	m.effects++
	m.Ops.Add(op)
	if m.Observer != nil {
		m.Observer(op)
	}
}

// Spend counts units of work.
func (m *Machine) Spend(units int) {
	m.Work += units
	if m.Work > m.nextPoll {
		m.poll()
	}
}

func (m *Machine) poll() {
	if m.Work > m.allowance {
		panic(OutOfWork{})
	}
	if m.ctx.Err() != nil {
		panic(Cancelled{})
	}
	m.nextPoll = min(m.allowance, m.Work+pollWork)
}

// Refuse ends the run, because the program uses something that is not modelled.
func (m *Machine) Refuse(what string) { m.Fail(program.NotModelled(what)) }

// Fail ends the run with a message about the current place.
func (m *Machine) Fail(message string) {
	panic(&program.Error{File: m.file, Pos: m.At, Message: message})
}

func (m *Machine) tooDeep(what string, limit int) {
	m.Fail(fmt.Sprintf("%s nested deeper than the limit of %d", what, limit))
}

// A Completion is the way a statement or a call ended.
type Completion struct {
	kind  completionKind
	Value Value // for a break or continue, its label
}

type completionKind uint8

const (
	normal completionKind = iota
	thrown
	returned
	broke
	continued
)

// Threw reports whether c is an exception.
func (c Completion) Threw() bool { return c.kind == thrown }

type unwinding struct{}

// Throw throws v as a JavaScript exception.
func (m *Machine) Throw(v Value) { m.proceed(Completion{thrown, v}) }

// proceed returns the value of a normal completion, and unwinds with any other.
func (m *Machine) proceed(c Completion) Value {
	if c.kind != normal {
		m.abrupt = c
		panic(unwinding{})
	}
	return c.Value
}

// Try calls f and catches what it throws.
func (m *Machine) Try(f func() Value) Completion {
	return m.attempt(func() Completion { return Completion{normal, f()} })
}

// attempt catches exceptions, and the return that a generator is told to make.
func (m *Machine) attempt(f func() Completion) (c Completion) {
	running, depth := m.running, m.depth
	defer func() {
		if m.abrupt.kind != normal {
			_ = recover()
			c, m.abrupt = m.abrupt, Completion{}
			m.running, m.depth = running, depth
		}
	}()
	return f()
}

// Stack returns the names of the functions that are running, outermost last.
func (m *Machine) Stack(limit int) (names []string) {
	for a := m.running; a != nil && len(names) < limit; a = a.caller {
		if a.callee != nil {
			names = append(names, Describe(&a.callee.Object))
		}
	}
	return names
}
