package gen

import p "github.com/loopcheck/loopcheck/program"

// thenable returns an object with a then method, which may misbehave.
func (b *builder) thenable(e env) expr {
	defer b.span()()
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
	e.depth += maxDepth // so that it holds a plain value
	promise := b.settled(e)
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

// class returns the name of a constructor of promises.
func (b *builder) class() string {
	defer b.span()()
	if !b.has(p.Subclasses) || !b.chance(40) {
		return "Promise"
	}
	b.once("Sub", func(name string) []stmt {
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
	return "Sub"
}

// patch replaces a builtin that the promise machinery looks up.
func (b *builder) patch() {
	defer b.span()()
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
