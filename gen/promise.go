package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

// promises is filled by init, because its productions refer to it.
var promises []production[expr]

func init() {
	promises = []production[expr]{
		{p.Promises, 7, (*builder).settled},
		{p.Promises, 5, (*builder).executor},
		{p.Promises, 12, (*builder).link},
		{p.Promises, 4, (*builder).sharedPromise},
		{p.Promises, 1, (*builder).tower},
		{p.Promises | p.Timeouts, 2, (*builder).sleep},
		{p.Combinators, 7, (*builder).combine},
		{p.Async, 6, (*builder).asyncCall},
		{p.OddThenables, 3, (*builder).oddPromise},
		{p.PromiseTry, 5, (*builder).promiseTry},
		{p.WithResolvers, 3, (*builder).deferredPromise},
		{p.FromAsync, 5, (*builder).fromAsync},
		{p.Fetch, 7, (*builder).fetch},
		{p.Geolocation | p.Promises, 2, (*builder).locatePromise},
		{p.TimerPromises, 6, (*builder).timerPromise},
	}
}

func resolved(value ...expr) expr { return method(id("Promise"), "resolve", value...) }

// promise returns one that may be rejected if e fails. The caller must then give it a
// handler before the checkpoint ends.
func (b *builder) promise(e env) expr {
	defer b.span()()
	if b.full(e) {
		return b.settled(e)
	}
	return pick(b, promises)(b, e)
}

// operand returns something to resolve with or to await.
func (b *builder) operand(e env) expr {
	defer b.span()()
	switch n := b.below(10); {
	case n >= 8 && b.has(p.Thenables):
		return b.thenable(e.deeper())
	case n >= 4 && b.has(p.Promises) && e.depth <= maxDepth:
		return b.promise(e.deeper())
	}
	return b.value(e)
}

// held returns an operand that does no harm if nothing ever waits for it.
func (b *builder) held(e env) expr {
	if e.fails && b.has(p.Promises) && b.chance(20) {
		return b.sharedPromise(e)
	}
	return b.operand(e.failing(false))
}

func (b *builder) rejected() expr { return method(id(b.class()), "reject", b.reason()) }

func (b *builder) settled(e env) expr {
	if e.fails && b.chance(45) {
		return b.rejected()
	}
	if b.full(e) || b.chance(65) {
		return method(id(b.class()), "resolve", b.value(e))
	}
	return method(id(b.class()), "resolve", b.operand(e))
}

// settling returns the statements with which an executor or a thenable settles its
// promise. In again percent of the cases they try to do so twice.
func (b *builder) settling(e env, again int) []stmt {
	defer b.span()()
	settle := func(operand func(env) expr) stmt {
		if e.fails && b.chance(35) {
			return do(global("reject", b.reason()))
		}
		return do(global("resolve", operand(e)))
	}
	if b.chance(8) && !b.full(e) {
		return just(method(b.promise(e.deeper()), "then", ids(settlers(e))...))
	}
	if !b.chance(again) {
		if b.chance(35) {
			e.async, e.yields = false, false
			return b.later(settle(b.operand))
		}
		return block(settle(b.operand))
	}
	first := b.later(settle(b.held))
	if b.chance(35) { // resolved, but not yet settled
		first = just(global("resolve", resolved(b.value(e))))
	}
	if e.fails && b.chance(35) {
		return append(first, throw(b.reason()))
	}
	return append(first, b.later(settle(b.held))...)
}

func settlers(e env) []string {
	if e.fails {
		return names("resolve", "reject")
	}
	return names("resolve")
}

func (b *builder) executor(e env) expr {
	inner := e.inFunction()
	inner.returns = false
	var body []stmt
	if b.chance(40) {
		body = b.body(inner, 1, b.log())
	}
	if e.fails && b.chance(12) {
		return construct(b.class(), arrow(nil, append(body, throw(b.reason()))...))
	}
	body = append(body, b.settling(inner, 20)...)
	if b.chance(20) {
		body = append(body, b.log())
	}
	return construct(b.class(), arrow(settlers(e), body...))
}

func (b *builder) sleep(e env) expr {
	return construct("Promise", arrow(names("resolve"), give(global("setTimeout", id("resolve"), b.delay(), b.value(e.inFunction())))))
}

// handler returns a callback for then, catch or finally.
func (b *builder) handler(e env, params ...string) expr {
	defer b.span()()
	inner := e.inFunction(params...)
	inner.adopts = true
	first := b.log(ids(params)...)
	if b.has(p.Strict) && b.chance(10) || b.chance(1) {
		return function(params, b.ended(inner, 50, block(first, b.log(binary(word(p.This), p.Same, id("undefined")))))...)
	}
	if inner.async = b.has(p.Async) && b.chance(10); inner.async {
		return async(arrow(params, b.ended(inner, 50, b.body(inner, 2, first))...))
	}
	if b.chance(35) {
		return arrow(params, b.ended(inner, 50, b.body(inner, 2, first))...)
	}
	return arrow(params, b.ended(inner, 45, block(first))...)
}

// link returns a promise with one more then, catch or finally.
func (b *builder) link(e env) expr {
	inner := e
	if b.chance(40) {
		inner = e.deeper()
	}
	switch n := b.below(20); {
	case n < 9:
		return method(b.promise(inner), "then", b.handler(e, "v"))
	case n < 12:
		return method(b.promise(inner.failing(true)), "catch", b.handler(e, "e"))
	case n < 14:
		return method(b.promise(inner.failing(true)), "then", b.handler(e, "v"), b.handler(e, "e"))
	case n < 18:
		return method(b.promise(inner), "finally", b.handler(e, oneOf(b, nil, nil, names("v"))...))
	}
	b.budget--
	return method(b.promise(inner), oneOf(b, "then", "then", "catch", "finally"), oneOf(b, nil, []expr{word(p.Null)}, []expr{num(1)})...)
}

// observed ends a promise with handlers that print its outcome.
func (b *builder) observed(e env, promise func(env) expr) expr {
	defer b.span()()
	safe := e.failing(false)
	switch n := b.below(10); {
	case n < 4:
		return method(promise(safe), "then", b.handler(safe, "v"))
	case n < 8:
		return method(promise(e.failing(true)), "then", b.handler(safe, "v"), b.handler(safe, "e"))
	}
	return method(method(promise(e.failing(true)), "then", b.logger("v")), "catch", b.handler(safe, "e"))
}

func (b *builder) chain(e env) []stmt { return just(b.observed(e, b.promise)) }

// hostHandler passes one of the host's own functions where a callback goes.
func (b *builder) hostHandler(e env) []stmt {
	log := dot(id("console"), "log")
	switch n := b.below(9); {
	case n == 8 && b.has(p.NextTick):
		return just(method(id("process"), "nextTick", log, b.label(), b.value(e)))
	case n == 7 && b.has(p.Immediates):
		return just(global("setImmediate", log, b.label(), b.value(e)))
	case n == 6:
		return just(method(method(method(id("Promise"), "reject", b.label()), "catch", log), "then", b.logger("v")))
	case n == 5 && b.has(p.Timeouts):
		return just(method(resolved(b.callback(e)), "then", id("setTimeout")))
	case n == 4 && b.has(p.Microtasks):
		return just(method(resolved(b.callback(e)), "then", id("queueMicrotask")))
	case n == 3 && b.has(p.Timeouts):
		return just(global("setTimeout", log, b.delay(), b.label()))
	case n == 2 && b.has(p.Microtasks):
		return just(method(construct("Promise", id("queueMicrotask")), "then", b.logger("v")))
	}
	return just(method(method(resolved(b.label()), "then", log), "then", b.logger("v")))
}

// sharedPromise returns a promise that other places wait for too. It has a handler already.
func (b *builder) sharedPromise(e env) expr {
	fails := e.fails && b.chance(50)
	return id(b.reuse(b.promises.of(fails), func() string {
		if b.chance(45) && b.budget > 0 {
			return b.newDeferred(fails).promise
		}
		name := b.name("p")
		b.budget--
		b.hoist(constant(name, b.promise(env{depth: 3, times: 1, fails: fails})))
		if fails {
			b.hoistCatch(name)
		}
		return name
	}))
}

func (b *builder) mentionsSharedPromise(value expr) (found bool) {
	p.Inspect(value, func(n p.Syntax) bool {
		if name, ok := n.(*p.Ident); ok {
			found = found || slices.Contains(b.promises.yes, name.Name) || slices.Contains(b.promises.no, name.Name) ||
				slices.ContainsFunc(b.deferreds, func(d deferred) bool { return d.promise == name.Name })
		}
		return !found
	})
	return found
}

// hoistCatch gives a shared promise a handler, so that no place that uses it has to.
func (b *builder) hoistCatch(promise string) {
	b.hoist(do(method(id(promise), "catch", b.logger("e"))))
}

func (b *builder) promiseTry(e env) expr {
	if b.chance(30) {
		return method(id(b.class()), "try", b.handler(e, "v"), b.value(e))
	}
	return method(id(b.class()), "try", b.handler(e))
}
