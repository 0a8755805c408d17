// Package js interprets a subset of JavaScript by the algorithms of ECMA-262
// (https://tc39.es/ecma262/). It refuses whatever it does not model.
//
// A JavaScript exception, a refusal and a spent budget all leave by panic. Try
// catches the first kind, and Machine's user catches the rest.
package js

import (
	"fmt"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// Limits on one run.
const (
	maxCallDepth = 5000
	maxEvalDepth = 100_000

	objectWork = 10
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
	// Choose returns a number below n, where 0 is the likeliest case.
	Choose(n int) int
}

// A Job is a microtask.
type Job struct {
	Op step.Op
	// At is where the job was asked for, and Callback is what it will call, if known.
	At       program.Pos
	Callback Value
	Run      func()
}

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
	// Marker, if set, is told of quiet steps and of traits.
	Marker func(step.Op, step.Traits)
	Global *Object

	// Readings counts those of the clock, and ClockDependent says that one has steered the run or been printed.
	Readings       int
	ClockDependent bool

	file       string
	budget     *Budget
	allowance  int
	peak       int
	pollAt     int // the work at which to look at both again
	running    *activation
	depth      int
	showing    bool       // console.log is reading its arguments
	abrupt     Completion // what the current panic carries, if JavaScript can catch it
	undo       []savedObject
	coroutines []*coroutine
	symbols    int
	lapses     []lapse
	closures   int
	steps      int
	writes     int // counts assignments and changes to collections
	opaque     int // counts whatever else may change something, such as most calls of builtins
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
	m := &Machine{host: host, building: true, run: run{pollAt: MaxWork}}
	m.installLibrary()
	install(m)
	m.building = false
	return m
}

// Begin readies the realm for a program from the named file, which may do so much of the budget's work.
func (m *Machine) Begin(file string, budget *Budget, work int) {
	m.run = run{file: file, budget: budget, allowance: work, pollAt: min(work, firstPoll)}
	m.Global = m.NewObject(m.Globals)
}

// End stops the functions that are still suspended, and undoes all patches.
func (m *Machine) End() {
	m.budget.Spent += min(m.Work, m.allowance)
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
	m.steps++
	m.Ops.Add(op)
	if m.Observer != nil {
		m.Observer(op)
	}
}

// effects returns a count that grows with each step, assignment and change to a collection.
func (m *Machine) effects() int { return m.steps + m.writes }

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
		m.opaque++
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
