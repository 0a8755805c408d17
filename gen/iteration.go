package gen

import p "github.com/loopcheck/loopcheck/program"

// generator returns a generator function. Anything in it may throw.
func (b *builder) generator(e env, isAsync bool) *p.Function {
	inner := e.inFunction().failing(true)
	inner.depth = min(inner.depth, maxDepth-1)
	inner.yields, inner.async, inner.adopts = true, isAsync, isAsync
	var body []stmt
	if b.budget--; b.chance(40) {
		body = block(b.log())
	}
	steps := func(e env) (steps []stmt) {
		for range oneOf(b, 1, 1, 2, 2, 0) {
			steps = append(steps, b.yield(e)...)
		}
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
func (b *builder) iterator(isAsync bool) expr {
	return id(b.reuse(b.iterators.of(isAsync), func() string {
		name := b.name("it")
		b.hoist(constant(name, b.generated(hoisted(true), isAsync)))
		return name
	}))
}

// iterable returns something to loop over. Doing so may throw.
func (b *builder) iterable(e env, isAsync bool) expr {
	switch n := b.below(10); {
	case b.budget <= 0:
	case n >= 6 && isAsync && b.has(p.AsyncGenerators):
		if n == 9 && !e.yields {
			return b.iterator(true)
		}
		return b.generated(e, true)
	case n >= 5 && b.has(p.Generators):
		return b.generated(e, false)
	case n >= 3:
		return b.handWritten(e, isAsync && b.chance(60))
	}
	items := make([]expr, oneOf(b, 1, 2, 2, 0, 3))
	for i := range items {
		if i == 0 && isAsync { // the loop is sure to get this far
			items[i] = b.operand(e.failing(true))
		} else {
			items[i] = b.held(e.failing(true))
		}
	}
	return array(items...)
}

// handWritten returns an iterable whose methods print, and answer in any legal way.
func (b *builder) handWritten(e env, isAsync bool) expr {
	inner := e.inFunction().deeper().failing(true)
	answer := func(done expr) stmt {
		// An async iterator's value is not awaited, so a rejected one would reach any callback.
		result := object(field("value", b.held(inner.failing(!isAsync))), field("done", done))
		switch n := b.below(12); {
		case n == 11:
			return throw(b.reason())
		case n == 10 && isAsync:
			return give(method(id("Promise"), "reject", b.reason()))
		case n >= 7 && isAsync:
			return give(method(resolved(), "then", arrow(nil, give(result))))
		case n >= 3 && isAsync:
			return give(resolved(result))
		}
		return give(result)
	}
	counter := b.name("n")
	ended := binary(unary(p.Increment, id(counter)), p.Greater, num(1+b.below(2)))
	methods := []*p.Prop{member(p.Method, "next", nil, b.log(), answer(ended))}
	if b.chance(70) {
		// It works only once, so that an engine that would call it for ever still ends.
		spent := do(unary(p.Delete, dot(word(p.This), "return")))
		methods = append(methods, member(p.Method, "return", nil, b.log(), spent, answer(word(p.True))))
	}
	if e.yields && b.chance(40) {
		methods = append(methods, member(p.Method, "throw", names("e"), b.log(id("e")), answer(word(p.True))))
	}
	symbol := "iterator"
	if isAsync {
		symbol = "asyncIterator"
	}
	return object(keyedBy(symbol, member(p.Method, "", nil, variable(counter, num(0)), give(object(methods...)))))
}

func (b *builder) loopOver(e env, isAsync bool) []stmt {
	return b.caught(e.deeper(), func(e env) []stmt {
		over, item := b.iterable(e, isAsync), b.name("v")
		if isAsync { // or it could be a rejected promise
			e = e.with(item)
		}
		e.loops, e.times, e.adopts = true, e.times*2, false
		body := b.ended(e, 45, b.body(e, 1, b.log(id(item))))
		return block(&p.ForEach{Await: isAsync, Kind: p.Const, Target: id(item), Over: over, Body: body}, b.log())
	})
}

func (b *builder) forAwait(e env) []stmt {
	switch {
	case e.times > 4:
		return nil
	case e.async:
		return b.loopOver(e, true)
	}
	return just(b.observed(e, func(e env) expr {
		inner := e.inFunction()
		inner.async, inner.depth = true, e.depth
		return call(async(arrow(nil, b.loopOver(inner, true)...)))
	}))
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
	it := b.iterator(false).(*p.Ident).Name
	return b.caught(e, func(e env) (body []stmt) {
		for range 1 + b.below(3) {
			name, argument := b.request(e, false)
			body = append(body, &p.Block{Body: block(constant("r", method(id(it), name, argument)), b.logResult())})
		}
		return body
	})
}

func (b *builder) driveAsyncGenerator(e env) (body []stmt) {
	it := b.iterator(true).(*p.Ident).Name
	e.async, e.yields = false, false
	for range oneOf(b, 1, 2, 2, 3, 4) {
		name, argument := b.request(e, true)
		answered := b.body(e.inFunction().deeper().failing(false), oneOf(b, 0, 0, 1), b.logResult())
		request := do(method(method(id(it), name, argument), "then", arrow(names("r"), answered...), b.logger("e")))
		if b.chance(25) {
			body = append(body, b.later(request)...)
		} else {
			body = append(body, request)
		}
	}
	return body
}

func (b *builder) fromAsync(e env) expr {
	inner := e.deeper().failing(true)
	inner.async, inner.yields = false, false
	args := []expr{b.iterable(inner, true)}
	if b.budget--; b.chance(15) {
		args[0] = object(field("0", b.held(inner)), field("length", num(b.below(2))))
	}
	if b.chance(30) {
		args = append(args, b.handler(inner, "v"))
	}
	promise := method(id("Array"), "fromAsync", args...)
	if e.fails {
		return promise
	}
	return method(promise, "catch", b.logger("e"))
}
