package gen

import p "github.com/loopcheck/loopcheck/program"

// ruler returns a chain that prints at each tick, against which other chains are measured.
func (b *builder) ruler(e env) []stmt {
	ticks, counter := 3+b.below(7), b.name("i")
	if b.chance(8) {
		ticks = min(b.size(e), 70)
	}
	switch {
	case e.times > 3:
		return nil
	case b.has(p.Async) && b.chance(25):
		return just(call(async(arrow(nil, repeat(counter, ticks, do(await(num(0))), b.log(id(counter)))))))
	case b.has(p.Promises) && b.chance(60):
		chain := resolved()
		for range min(ticks, 5) {
			chain = method(chain, "then", arrow(nil, b.log()))
		}
		return just(chain)
	case b.has(p.Promises):
		last := b.name("p")
		link := method(id(last), "then", arrow(nil, b.log(id(counter))))
		return block(variable(last, resolved()), repeat(counter, ticks, do(assign(id(last), link))))
	}
	return b.relay(e)
}

// size returns a count that is mostly small, but now and then passes the
// thresholds at which queues and heaps grow, wrap or yield.
func (b *builder) size(e env) int {
	switch n := b.below(100); {
	case e.times > 1 || n < 66:
		return 3 + b.below(5)
	case n < 86:
		return 9 + b.below(12)
	case n < 94:
		return 33 + b.below(40)
	case n < 98:
		return 130 + b.below(140)
	}
	return 1030 + b.below(40)
}

// crowd makes many callbacks wait at the same time.
func (b *builder) crowd(e env) []stmt {
	if e.times > 3 {
		return nil
	}
	n, i := b.size(e), b.name("i")
	callback := arrow(nil, b.log(id(i)))
	var each expr
	switch {
	case b.has(p.Timeouts) && b.chance(35):
		spread := binary(binary(id(i), p.Times, num(oneOf(b, 1, 2, 3, 7))), p.Remainder, num(oneOf(b, 2, 3, 5, 11)))
		each = global("setTimeout", callback, spread)
	case b.has(p.Promises) && b.chance(35):
		each = method(b.sharedPromise(e.failing(false)), "then", callback)
	case b.has(p.Channels) && !e.retriggers && b.chance(60):
		each, n = method(dot(id(b.channel()), "port2"), "postMessage", id(i)), min(n, 12)
	default:
		s := b.scheduler()
		if each = s.schedule(b, callback); s.pace == timed && s.needs != p.Timeouts {
			n = min(n, 12)
		}
	}
	return append(b.echo(30), repeat(i, n, do(each)))
}

// relay makes a function that schedules itself, so that what it ends with happens at depth.
func (b *builder) relay(e env) []stmt {
	if e.times > 3 {
		return nil
	}
	s, n, name := b.scheduler(), b.size(e), b.name("step")
	if s.pace == timed {
		n = min(n, 3+n%8)
	} else if s.pace == job && e.times == 1 && (b.chance(20) || s.needs == p.NextTick && b.chance(40)) { // a queue with limits of its own
		n = oneOf(b, 130, 260, 1030)
	}
	inner := e.inFunction().failing(false)
	again := s.schedule(b, arrow(nil, give(global(name, binary(id("n"), p.Plus, num(1))))))
	body := block(b.log(id("n")), &p.If{Test: binary(id("n"), p.Less, num(n)), Then: just(again), Else: b.body(inner, 3)})
	if s.pace == job && n > 100 { // too long to print each step
		body[0], body[1] = body[1], when(binary(id("n"), p.Same, num(n)), body[0])
	}
	// The rival shows whether a long run lets anything in.
	rival := do(b.scheduler().schedule(b, arrow(nil, b.log())))
	return block(rival, constant(name, arrow(names("n"), body...)), do(global(name, num(1))))
}

// tower returns a promise that rests on another, and so on for many levels.
func (b *builder) tower(e env) expr {
	if e.times > 2 {
		return b.settled(e)
	}
	name := b.name("nest")
	below := global(name, binary(id("n"), p.Minus, num(1)))
	level := oneOf(b, method(resolved(), "then", arrow(nil, give(below))), method(below, "then", arrow(names("v"), give(id("v")))),
		construct("Promise", arrow(names("resolve"), give(global("resolve", below)))))
	if b.has(p.Async) && b.chance(40) {
		level = call(async(arrow(nil, give(oneOf(b, below, await(below))))))
	}
	b.budget--
	b.hoist(named(name, function(names("n"), when(id("n"), give(level)), give(b.promise(hoisted(e.fails).deeper())))))
	return global(name, num(min(b.size(e), 70)))
}
