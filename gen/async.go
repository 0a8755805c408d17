package gen

import p "github.com/loopcheck/loopcheck/program"

func (b *builder) asyncBody(inner env, first ...stmt) []stmt {
	inner.async, inner.adopts = true, true
	if b.chance(75) {
		first = append(first, b.await(inner)...)
	}
	return b.ended(inner, 55, b.body(inner, 2, first...))
}

func (b *builder) asyncCall(e env) expr {
	if e.times > 3 || b.chance(60) {
		f := async(arrow(nil, b.asyncBody(e.inFunction())...))
		if f.Arrow = !b.chance(20); !f.Arrow && b.chance(50) {
			return method(object(&p.Prop{Kind: p.Method, Key: p.Key{Name: "run"}, Value: f}), "run")
		}
		return call(f)
	}
	fails := e.fails && b.chance(60)
	f := b.reuse(b.asyncFunctions.of(fails), func() string {
		name := b.name("task")
		b.hoist(named(name, async(function(names("v"), b.asyncBody(hoisted(fails).with("v"), b.log(id("v")))...))))
		return name
	})
	b.budget--
	return global(f, b.value(e))
}

// spawn starts an async function, and mostly watches how it ends.
func (b *builder) spawn(e env) []stmt {
	if b.chance(50) {
		return just(b.observed(e, b.asyncCall))
	}
	return just(b.asyncCall(e.failing(false)))
}

func (b *builder) await(e env) []stmt {
	defer b.span()()
	awaiting := func(e env) []stmt {
		operand := b.awaited(e)
		switch n := b.below(20); {
		case n == 19:
			return block(b.log(await(await(operand))))
		case n == 18: // what was read before the await keeps its value
			return block(b.log(b.count(), await(operand), unary(p.Increment, b.count())))
		case n >= 8:
			return block(b.log(await(operand)))
		}
		return block(do(await(operand)), b.log())
	}
	if b.chance(20) && b.budget > 0 {
		return b.guarded(e, b.chance(80), b.chance(35), func(e env) []stmt { return b.ended(e, 25, awaiting(e)) })
	}
	return awaiting(e)
}

// awaited returns an operand for a place that turns any exception into a rejection.
func (b *builder) awaited(e env) expr {
	if e.fails && b.has(p.OddThenables) && b.chance(8) {
		return defineGetter(resolved(), "constructor", throw(b.reason()))
	}
	return b.operand(e)
}
