package gen

import p "github.com/loopcheck/loopcheck/program"

// listenForErrors starts the program with listeners for what it will leave uncaught.
func (b *builder) listenForErrors() {
	defer b.span()()
	listen := func(event string, params []string, body ...stmt) {
		if b.host == p.Node {
			b.hoist(do(method(id("process"), "on", str(event), arrow(params, body...))))
		} else {
			b.hoist(do(global("addEventListener", str(event), arrow(params, body...))))
		}
	}
	reaction := func(first ...stmt) []stmt {
		if b.has(p.Promises) && b.chance(30) {
			return append(first, do(method(resolved(), "then", arrow(nil, b.log()))))
		}
		return first
	}
	handling := func(promise expr, first ...stmt) []stmt {
		if b.chance(15) {
			return append(first, b.later(do(method(promise, "catch", b.logger("reason"))))...)
		}
		return reaction(first...)
	}
	switch {
	case b.has(p.Errors) && b.host == p.Node:
		listen("uncaughtException", names("e"), reaction(b.log(id("e")))...)
	case b.has(p.Errors):
		listen("error", names("e"), reaction(b.log(dot(id("e"), "error")), do(method(id("e"), "preventDefault")))...)
	}
	switch {
	case b.has(p.Rejections) && b.host == p.Node:
		listen("unhandledRejection", names("e", "promise"), handling(id("promise"), b.log(id("e")))...)
		listen("rejectionHandled", nil, b.log())
	case b.has(p.Rejections):
		listen("unhandledrejection", names("e"), handling(dot(id("e"), "promise"), b.log(dot(id("e"), "reason")), do(method(id("e"), "preventDefault")))...)
		listen("rejectionhandled", names("e"), b.log(dot(id("e"), "reason")))
	}
}

// uncaught has the host call a callback that throws.
func (b *builder) uncaught(e env) []stmt {
	s := b.scheduler()
	if s.needs&^(p.Promises|p.Async) == 0 {
		return nil
	}
	inner := e.inFunction().failing(true)
	return just(s.schedule(b, arrow(nil, append(b.body(inner, 2, b.log()), throw(b.reason()))...)))
}

// dangle leaves a promise without a handler, for a while or for good.
func (b *builder) dangle(e env) []stmt {
	promise := method(id("Promise"), "reject", b.reason())
	if b.budget--; b.chance(40) {
		promise = b.promise(e.deeper().failing(true))
	}
	if b.chance(35) {
		return just(promise)
	}
	name := b.name("p")
	return append(block(constant(name, promise)), b.later(do(method(id(name), "catch", b.logger("e"))))...)
}
