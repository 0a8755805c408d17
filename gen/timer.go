package gen

import p "github.com/loopcheck/loopcheck/program"

// delay is mostly short, so that timers meet, and the real clock is not kept waiting.
func (b *builder) delay() expr {
	switch {
	case b.chance(b.oddDelays):
	case b.chance(1):
		return num(oneOf(b, 35, 40, 65))
	case b.chance(45):
		return num(oneOf(b, 0, 0, 1, 1, 2, 3, 4, 5, 5, 8, 10, 20))
	default:
		return b.shortDelay()
	}
	fraction := func(x float64) expr { return &p.Number{Value: x} }
	return oneOf(b, id("undefined"), num(-1), id("NaN"), word(p.Null), str("5"), str("x"), fraction(0.9), fraction(1.9),
		fraction(4.5), word(p.True))
}

// overflowing sets a timer whose delay is too large, and so acts as a short one. A
// later timer clears it, so that an engine which takes the delay at its word still ends.
func (b *builder) overflowing(e env) []stmt {
	power := func(n int) expr { return binary(num(2), p.Power, num(n)) }
	delay, handle := oneOf(b, power(31), id("Infinity"), binary(power(32), p.Plus, num(6))), b.name("timer")
	return block(constant(handle, global("setTimeout", b.callback(e), delay)),
		do(global("setTimeout", arrow(nil, b.log(), do(global("clearTimeout", id(handle)))), num(15))))
}

func (b *builder) shortDelay() expr {
	if b.chance(40) {
		return num(oneOf(b, 0, 0, 1, 2, 5))
	}
	return num(b.usualDelay)
}

// timerArguments returns what follows the callback, and the callback's parameters.
func (b *builder) timerArguments(e env) (args []expr, params []string) {
	switch n := b.below(20); {
	case n == 19:
		return []expr{b.delay(), b.value(e), b.value(e), b.value(e)}, names("a", "b", "c")
	case n >= 16:
		return []expr{b.delay(), b.value(e)}, names("v")
	case n >= 14:
		return nil, nil
	}
	return []expr{b.delay()}, nil
}

func (b *builder) timeout(e env) []stmt {
	if b.chance(3) {
		return b.overflowing(e)
	}
	args, params := b.timerArguments(e)
	start := global("setTimeout", append([]expr{b.callback(e, params...)}, args...)...)
	if !b.chance(35) {
		return just(start)
	}
	handle := b.handle()
	started := just(assign(id(handle), start))
	switch b.below(3) {
	case 0:
		return started
	case 1:
		return append(b.later(b.clearing(id(handle), "clearTimeout")), started...)
	}
	return append(started, b.later(b.clearing(id(handle), "clearTimeout"))...)
}

// handle returns a shared variable for a timer.
func (b *builder) handle() string {
	return b.reuse(&b.timers, func() string {
		name := b.name("timer")
		b.hoist(variable(name, nil))
		return name
	})
}

// clearing mostly uses the given function, and sometimes the other kind's.
func (b *builder) clearing(handle expr, clear string) stmt {
	if b.has(p.Timeouts|p.Intervals) && b.chance(10) {
		clear = oneOf(b, "clearTimeout", "clearInterval")
	}
	if b.has(p.Timeouts) && b.chance(5) {
		return do(global("setTimeout", id(clear), b.shortDelay(), handle))
	}
	return do(global(clear, handle))
}

func (b *builder) clear(env) []stmt {
	if len(b.timers) == 0 || b.chance(10) {
		return append(just(global("clearTimeout", oneOf(b, id("undefined"), word(p.Null), num(0)))), b.log())
	}
	return block(b.clearing(id(oneOf(b, b.timers...)), "clearTimeout"))
}

// interval returns one that clears itself after a few runs, if nothing else has.
func (b *builder) interval(e env) []stmt {
	runs, counter, handle := oneOf(b, 2, 2, 3, 3, 1), b.name("n"), b.name("interval")
	if e.times == 1 && b.chance(12) {
		runs = 7 + b.below(3)
	}
	if e.times *= runs; e.times > maxTimes {
		return nil
	}
	args, params := b.timerArguments(e)
	if runs > 3 {
		args, params = []expr{num(b.below(3))}, nil
	}
	inner := e.inFunction(params...).failing(b.has(p.Errors))
	last := when(binary(unary(p.Increment, id(counter)), p.AtLeast, num(runs)), do(global("clearInterval", id(handle))))
	body := block(b.log(id(oneOf(b, append(params, counter)...))), last)
	if runs > 1 && b.chance(30) { // a second way, so that an engine that misses it still ends
		body = append(body, when(binary(id(counter), p.Same, num(runs-1)), b.later(b.clearing(id(handle), "clearInterval"))...))
	}
	if body = b.body(inner, 2, append(body, b.echo(25)...)...); inner.fails && b.chance(25) {
		body = append(body, throw(b.reason()))
	}
	all := block(variable(counter, num(0)), constant(handle, global("setInterval", append([]expr{arrow(params, body...)}, args...)...)))
	if b.chance(15) {
		all = append(all, b.later(b.clearing(id(handle), "clearInterval"))...)
	}
	return all
}

// longTask keeps the thread busy, so that timers become overdue.
func (b *builder) longTask(e env) []stmt {
	if e.times > 2 {
		return nil
	}
	busy := b.once("busy", func(name string) []stmt {
		now := func() expr { return method(id("Date"), "now") }
		wait := &p.While{Test: binary(now(), p.Less, id("end"))}
		return block(named(name, function(names("ms"), constant("end", binary(now(), p.Plus, id("ms"))), wait)))
	})
	b.budget -= 2
	return just(call(busy, num(oneOf(b, 3, 3, 4, 7))))
}
