package gen

import p "github.com/loopcheck/loopcheck/program"

func (b *builder) controller() expr {
	return id(b.reuse(&b.controllers, func() string {
		name := b.name("controller")
		b.hoist(constant(name, construct("AbortController")))
		if b.chance(60) {
			b.epilogue = append(b.epilogue, do(method(id(name), "abort")))
		}
		return name
	}))
}

func (b *builder) signal() expr {
	switch n := b.below(12); {
	case n == 11:
		return method(id("AbortSignal"), "abort", b.reason())
	case n >= 9:
		return method(id("AbortSignal"), "timeout", num(oneOf(b, 0, 1, 5)))
	case n >= 6:
		return method(id("AbortSignal"), "any", array(dot(b.controller(), "signal"), b.signal()))
	}
	return dot(b.controller(), "signal")
}

func (b *builder) abort(e env) []stmt {
	inner := e.inFunction().failing(b.has(p.Errors))
	abort := do(method(b.controller(), "abort", oneOf(b, nil, []expr{b.reason()})...))
	switch n := b.below(10); {
	case n == 9:
		return b.caught(e, func(env) []stmt { return block(do(method(b.signal(), "throwIfAborted")), b.log()) })
	case n >= 6:
		return block(abort, b.log(dot(b.controller(), "signal", "aborted")))
	}
	signal := b.name("signal")
	callback := b.reacting(inner, nil, dot(id(signal), "reason"))
	listen := method(id(signal), "addEventListener", str("abort"), callback)
	if b.chance(20) {
		listen = assign(dot(id(signal), "onabort"), callback)
	}
	return append(block(constant(signal, b.signal()), do(listen)), b.later(abort)...)
}
