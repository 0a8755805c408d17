package gen

import p "github.com/loopcheck/loopcheck/program"

// iterable returns something to loop over. Doing so may throw.
func (b *builder) iterable(e env, isAsync bool) expr {
	defer b.span()()
	switch n := b.below(10); {
	case b.budget <= 0:
	case n >= 6 && isAsync && b.has(p.AsyncGenerators):
		if n == 9 && !e.yields {
			return id(b.iterator(true))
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
		value := b.held(inner)
		b.leaksPromises = b.leaksPromises || isAsync && b.mentionsSharedPromise(value)
		result := object(field("value", value), field("done", done))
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

// itemsMayFlow reports whether the items of an iterable that has been written may be
// passed on, and not just printed. One that is a shared promise may not: it could be
// rejected where nothing handles that, or be resolved with itself.
//
// Async iteration awaits the items of a sync iterable and what a generator yields, but
// not the values of a hand-written async iterator, even through yield*.
func (b *builder) itemsMayFlow(isAsync bool) bool { return isAsync && !b.leaksPromises }

func (b *builder) loopOver(e env, isAsync bool) []stmt {
	return b.caught(e.deeper(), func(e env) []stmt {
		over, item := b.iterable(e, isAsync), b.name("v")
		if b.itemsMayFlow(isAsync) {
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

func (b *builder) fromAsync(e env) expr {
	inner := e.deeper().failing(true)
	inner.async, inner.yields = false, false
	args := []expr{b.iterable(inner, true)}
	if b.budget--; b.chance(15) {
		args[0] = object(field("0", b.held(inner)), field("length", num(b.below(2))))
	}
	switch {
	case !b.chance(30):
	case b.itemsMayFlow(true):
		args = append(args, b.handler(inner, "v"))
	default: // fromAsync awaits what this returns, and handles its rejection
		args = append(args, arrow(names("v"), b.log(id("v")), give(oneOf(b, id("v"), num(0)))))
	}
	promise := method(id("Array"), "fromAsync", args...)
	if e.fails {
		return promise
	}
	return method(promise, "catch", b.logger("e"))
}
