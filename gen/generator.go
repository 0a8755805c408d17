package gen

import p "github.com/loopcheck/loopcheck/program"

// generator returns a generator function. Anything in it may throw.
func (b *builder) generator(e env, isAsync bool) *p.Function {
	defer b.span()()
	inner := e.inFunction().failing(true)
	inner.depth = min(inner.depth, maxDepth-1)
	inner.yields, inner.async, inner.adopts = true, isAsync, isAsync
	var body []stmt
	if b.budget--; b.chance(40) {
		body = block(b.log())
	}
	steps := func(e env) (steps []stmt) {
		b.upTo(oneOf(b, 1, 1, 2, 2, 0), func() { steps = append(steps, b.yield(e)...) })
		return b.ended(e, 35, b.body(e, 1, steps...))
	}
	if b.chance(50) {
		body = append(body, b.guarded(inner, b.chance(45), b.chance(70), steps)...)
		body = b.ended(inner, 20, body)
	} else {
		body = append(body, steps(inner)...)
	}
	f := function(nil, body...)
	f.Generator, f.Async = true, isAsync
	return f
}

func (b *builder) yield(e env) []stmt {
	defer b.span()()
	yield := &p.Yield{}
	switch b.budget--; {
	case b.budget > 0 && b.chance(22):
		yield.Delegate, yield.Value = true, b.iterable(e.deeper(), e.async)
	case e.async && b.chance(40):
		yield.Value = b.awaited(e)
	case b.chance(30):
		yield.Value = b.held(e)
	default:
		yield.Value = b.value(e)
	}
	if b.chance(35) {
		return block(b.log(yield))
	}
	return just(yield)
}

// generated returns a new generator object.
func (b *builder) generated(e env, isAsync bool) expr {
	if b.budget > 0 && b.chance(40) {
		return call(b.generator(e, isAsync))
	}
	return global(b.reuse(b.generators.of(isAsync), func() string {
		name := b.name("source")
		b.hoist(named(name, b.generator(hoisted(true), isAsync)))
		return name
	}))
}

// iterator returns the name of a generator object that other places drive too.
func (b *builder) iterator(isAsync bool) string {
	return b.reuse(b.iterators.of(isAsync), func() string {
		name := b.name("it")
		b.hoist(constant(name, b.generated(hoisted(true), isAsync)))
		return name
	})
}

func (b *builder) request(e env, isAsync bool) (name string, argument expr) {
	switch n := b.below(10); {
	case n < 6:
		return "next", b.value(e)
	case n < 9 && isAsync && b.has(p.OddThenables) && b.chance(10):
		return "return", defineGetter(resolved(), "constructor", throw(b.reason()))
	case n < 9:
		return "return", b.held(e.deeper().failing(true))
	}
	return "throw", b.reason()
}

func (b *builder) logResult() stmt { return b.log(dot(id("r"), "value"), dot(id("r"), "done")) }

func (b *builder) driveGenerator(e env) []stmt {
	if e.times <= 4 && b.chance(25) {
		return b.loopOver(e, false)
	}
	it := b.iterator(false)
	return b.caught(e, func(e env) (body []stmt) {
		b.upTo(1+b.below(3), func() {
			name, argument := b.request(e, false)
			body = append(body, &p.Block{Body: block(constant("r", method(id(it), name, argument)), b.logResult())})
		})
		return body
	})
}

func (b *builder) driveAsyncGenerator(e env) (body []stmt) {
	it := b.iterator(true)
	e.async, e.yields = false, false
	b.upTo(oneOf(b, 1, 2, 2, 3, 4), func() {
		name, argument := b.request(e, true)
		answered := b.body(e.inFunction().deeper().failing(false), oneOf(b, 0, 0, 1), b.logResult())
		request := do(method(method(id(it), name, argument), "then", arrow(names("r"), answered...), b.logger("e")))
		if b.chance(25) {
			body = append(body, b.later(request)...)
		} else {
			body = append(body, request)
		}
	})
	return body
}
