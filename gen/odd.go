package gen

import p "github.com/loopcheck/loopcheck/program"

// thenable returns an object with a then method, which may misbehave.
func (b *builder) thenable(e env) expr {
	inner, odd := e.inFunction(), b.has(p.OddThenables)
	inner.returns = false
	var body []stmt
	if b.budget--; b.chance(60) {
		body = block(b.log())
	}
	switch {
	case odd && e.fails && b.chance(15):
		body = append(body, throw(b.reason()))
	case odd:
		body = append(body, b.settling(inner, 45)...)
	default:
		body = append(body, b.settling(inner, 0)...)
	}
	switch n := b.below(10); {
	case odd && n == 9 && e.fails:
		return object(member(p.Getter, "then", nil, b.log(), throw(b.reason())))
	case odd && n >= 7:
		return object(member(p.Getter, "then", nil, b.log(), give(arrow(settlers(e), body...))))
	case odd && n == 6:
		return object(field("constructor", id("Promise")), member(p.Method, "then", settlers(e), body...))
	case odd && n == 5 && b.chance(40):
		return object(field("then", num(1)))
	case odd && n == 4:
		return method(id("Object"), "assign", arrow(nil), object(member(p.Method, "then", settlers(e), body...)))
	case n == 3:
		return object(field("tag", num(1)), member(p.Method, "then", settlers(e), append(block(b.log(dot(word(p.This), "tag"))), body...)...))
	}
	return object(member(p.Method, "then", settlers(e), body...))
}

// passOn is the body of a then method that prints, and leaves the work to another.
func (b *builder) passOn(then expr, this ...expr) []stmt {
	return block(b.log(), give(call(then, append(this, id("a"), id("b"))...)))
}

func defineGetter(o expr, name string, body ...stmt) expr {
	return method(id("Object"), "defineProperty", o, str(name), object(member(p.Method, "get", nil, body...)))
}

// oddPromise returns a real promise with a then or a constructor of its own.
func (b *builder) oddPromise(e env) expr {
	promise := b.settled(e.deeper().deeper().deeper().deeper())
	switch b.below(3) {
	case 0:
		own := field("constructor", oneOf(b, id("Object"), id("undefined")))
		return method(id("Object"), "assign", promise, object(own))
	case 1:
		then := dot(id("Promise"), "prototype", "then", "call")
		return method(id("Object"), "assign", promise, object(member(p.Method, "then", names("a", "b"), b.passOn(then, word(p.This))...)))
	}
	return defineGetter(promise, "constructor", b.log(), give(id("Promise")))
}

// awaited returns an operand for a place that turns any exception into a rejection.
func (b *builder) awaited(e env) expr {
	if e.fails && b.has(p.OddThenables) && b.chance(8) {
		return defineGetter(resolved(), "constructor", throw(b.reason()))
	}
	return b.operand(e)
}

// class returns the name of a constructor of promises.
func (b *builder) class() string {
	if !b.has(p.Subclasses) || !b.chance(40) {
		return "Promise"
	}
	b.once(&b.subclass, "Sub", func(name string) []stmt {
		class := &p.Class{Name: name, Extends: id("Promise")}
		if b.chance(30) {
			class.Members = append(class.Members, member(p.Method, "constructor", names("f"), do(call(word(p.Super), id("f"))), b.log()))
		}
		if b.chance(30) {
			class.Members = append(class.Members, member(p.Method, "then", names("a", "b"), b.passOn(dot(word(p.Super), "then"))...))
		}
		if b.chance(30) {
			species := keyedBy("species", member(p.Getter, "", nil, give(id("Promise"))))
			species.Static, class.Members = true, append(class.Members, species)
		}
		return block(&p.ClassDecl{Class: class})
	})
	return b.subclass
}

// patch replaces a builtin that the promise machinery looks up.
func (b *builder) patch() {
	if !b.has(p.Patches) {
		return
	}
	proto := func() expr { return dot(id("Promise"), "prototype") }
	switch b.below(4) {
	case 0, 1:
		replacement := function(names("a", "b"), b.passOn(dot(id("original"), "call"), word(p.This))...)
		b.hoist(constant("original", dot(proto(), "then")), do(assign(dot(proto(), "then"), replacement)))
	case 2:
		replacement := function(names("v"), b.log(), give(method(id("original"), "call", word(p.This), id("v"))))
		b.hoist(constant("original", dot(id("Promise"), "resolve")), do(assign(dot(id("Promise"), "resolve"), replacement)))
	default:
		b.hoist(do(assign(dot(proto(), "constructor"), id("Object"))))
	}
}

// listenForErrors starts the program with listeners for what it will leave uncaught.
func (b *builder) listenForErrors() {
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
