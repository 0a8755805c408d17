package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

// A scheduler is a way to have a callback called later, with no argument.
type scheduler struct {
	needs    p.Features
	pace     pace
	schedule func(b *builder, callback expr) expr
}

// A pace says how long a scheduler's callback waits.
type pace uint8

const (
	job   pace = iota // until the stack is empty
	task              // for a turn of the loop
	timed             // for real time, or at some cost
)

var schedulers []production[scheduler]

func init() {
	add := func(needs p.Features, weight int, pace pace, schedule func(*builder, expr) expr) {
		schedulers = append(schedulers, production[scheduler]{needs, weight,
			func(*builder, env) scheduler { return scheduler{needs, pace, schedule} }})
	}
	plain := func(name string) func(*builder, expr) expr {
		return func(_ *builder, f expr) expr { return global(name, f) }
	}
	add(p.Promises, 4, job, func(_ *builder, f expr) expr { return method(resolved(), "then", f) })
	add(p.Microtasks, 4, job, plain("queueMicrotask"))
	add(p.Timeouts, 5, timed, func(b *builder, f expr) expr { return global("setTimeout", f, b.shortDelay()) })
	add(p.Async, 2, job, func(_ *builder, f expr) expr { return call(async(arrow(nil, do(await(num(0))), do(call(f))))) })
	add(p.NextTick, 4, job, func(_ *builder, f expr) expr { return method(id("process"), "nextTick", f) })
	add(p.Immediates, 4, task, plain("setImmediate"))
	add(p.Channels, 1, timed, (*builder).onMessage)
	add(p.Mutations, 1, timed, (*builder).onMutation)
	add(p.Frames, 1, timed, func(_ *builder, f expr) expr { return global("requestAnimationFrame", deaf(f)) })
}

// deaf returns a function that calls f with no arguments.
func deaf(f expr) expr {
	if literal, ok := f.(*p.Function); ok && len(literal.Params) == 0 {
		return f
	}
	return arrow(nil, do(call(f)))
}

// scheduler returns one that the program's features allow, or else one that calls at once.
func (b *builder) scheduler() scheduler {
	if s := pick(b, schedulers)(b, env{}); b.has(s.needs) {
		return s
	}
	return scheduler{pace: timed, schedule: func(_ *builder, f expr) expr { return call(f) }}
}

func (b *builder) scheduled(e env) []stmt {
	inner := e.inFunction().failing(false)
	return just(b.scheduler().schedule(b, arrow(nil, b.body(inner, 2, b.log())...)))
}

// scheduleShared has one and the same function wait several times.
func (b *builder) scheduleShared(e env) (body []stmt) {
	if e.times > 2 {
		return nil
	}
	f, s := b.sharedFunction(false), b.scheduler()
	for range 1 + b.below(3) {
		b.budget--
		body = append(body, do(s.schedule(b, id(f))))
	}
	return body
}

// echo sometimes leaves a line to be printed later, which shows where the checkpoints
// are. It mostly chooses a job.
func (b *builder) echo(percent int) []stmt {
	defer b.span()()
	if !b.chance(percent) {
		return nil
	}
	s := b.scheduler()
	if s.pace != job {
		s = b.scheduler()
	}
	return just(s.schedule(b, arrow(nil, b.log())))
}

// rivals sets callbacks of different kinds against each other, from one place.
func (b *builder) rivals(env) (body []stmt) {
	var used p.Features
	for range 5 {
		if s := b.scheduler(); !used.Has(s.needs) && len(body) < 3 {
			used, body = used|s.needs, append(body, do(s.schedule(b, arrow(nil, b.log()))))
		}
	}
	return body
}

// later has the statements run now, or from some callback.
func (b *builder) later(statements ...stmt) []stmt {
	defer b.span()()
	for b.chance(55) && len(statements) < 3 {
		statements = just(b.scheduler().schedule(b, arrow(nil, slices.Concat(block(b.log()), statements)...)))
		if b.chance(70) {
			break
		}
	}
	return statements
}

func (b *builder) microtask(e env) []stmt { return just(global("queueMicrotask", b.callback(e))) }

// cancellable starts something, and has it cancelled from before or after.
func (b *builder) cancellable(start expr, cancel string) []stmt {
	handle := b.name("handle")
	started, cancelled := constant(handle, start), do(global(cancel, id(handle)))
	if s := b.scheduler(); s.needs != 0 && b.chance(50) {
		return block(do(s.schedule(b, arrow(nil, b.log(), cancelled))), started)
	}
	return append(block(started), b.later(cancelled)...)
}
