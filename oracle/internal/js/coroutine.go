package js

import "iter"

// Work that stands for a goroutine's stack, and is given back with it.
const coroutineWork, frameWork = 600, 40

// A coroutine runs a function that can be suspended.
type coroutine struct {
	m          *Machine
	activation *activation
	next       func() (struct{}, bool)
	stop       func()
	yield      func(struct{}) bool
	position   int // in m.coroutines
	baseDepth  int
	// message is what passes in when the function resumes, and out when it ends.
	message Completion
	stopped bool
	ended   func(Completion)
}

// start runs body until it first suspends. When it ends, ended is called.
func (m *Machine) start(a *activation, body func() Completion, ended func(Completion)) {
	m.Spend(coroutineWork)
	co := &coroutine{m: m, activation: a, position: len(m.coroutines), ended: ended}
	co.next, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if co.stopped {
				_ = recover()
			}
		}()
		if co.yield = yield; co.position < roomyCoroutines {
			growStack(0)
		}
		co.message = m.attempt(body)
	})
	a.coroutine = co
	m.coroutines = append(m.coroutines, co)
	co.resume(Completion{})
}

// roomyCoroutines is how many at a time start with the stack that most will need.
const roomyCoroutines = 64

// growStack has Go grow the stack while there is next to nothing on it to copy.
//
//go:noinline
func growStack(i int) byte {
	var frame [12 << 10]byte
	return frame[i]
}

func (co *coroutine) resume(with Completion) {
	m := co.m
	m.opaque++
	caller, depth := m.push(co.activation), m.depth
	co.message, co.baseDepth = with, depth
	_, suspended := co.next()
	if m.depth = depth; !suspended {
		co.close()
		co.ended(co.message)
	}
	m.running = caller
}

// suspend gives way to whoever resumed the function, until it is resumed again.
func (co *coroutine) suspend() Completion {
	m := co.m
	at, depth, running := m.At, m.depth, m.running
	held := frameWork * max(0, depth-co.baseDepth)
	m.Spend(held)
	if !co.yield(struct{}{}) {
		co.stopped = true
		panic(co)
	}
	m.refund(held)
	m.At, m.depth, m.running = at, depth, running
	co.baseDepth = depth - held/frameWork
	return co.message
}

func (co *coroutine) close() {
	m := co.m
	last := m.coroutines[len(m.coroutines)-1]
	m.coroutines[co.position], last.position = last, co.position
	m.coroutines = m.coroutines[:len(m.coroutines)-1]
	m.refund(coroutineWork - objectWork)
	co.stop()
}
