package gen

import p "github.com/loopcheck/loopcheck/program"

// ruler returns a chain that prints at each tick, against which other chains are measured.
func (b *builder) ruler(e env) []stmt {
	ticks, counter := 3+b.below(7), b.name("i")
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
		each = b.scheduler().schedule(b, callback)
	}
	return block(repeat(i, n, do(each)))
}

// relay makes a function that schedules itself, so that what it ends with happens at depth.
func (b *builder) relay(e env) []stmt {
	if e.times > 3 {
		return nil
	}
	s, n, name := b.scheduler(), b.size(e), b.name("step")
	if s.slow || s.needs == 0 {
		n = min(n, 3+n%8)
	}
	inner := e.inFunction().failing(false)
	again := s.schedule(b, arrow(nil, give(global(name, binary(id("n"), p.Plus, num(1))))))
	body := block(b.log(id("n")), &p.If{Test: binary(id("n"), p.Less, num(n)), Then: just(again), Else: b.body(inner, 3)})
	return block(constant(name, arrow(names("n"), body...)), do(global(name, num(1))))
}
