package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

func (b *builder) frame(e env) []stmt {
	request := global("requestAnimationFrame", b.callback(e))
	if b.chance(30) {
		return b.cancellable(request, "cancelAnimationFrame")
	}
	return just(request)
}

func (b *builder) fetch(e env) expr {
	if e.times > 2 {
		return b.settled(e)
	}
	b.budget -= 2
	read := func(response expr) expr { return method(response, oneOf(b, "text", "json")) }
	if b.chance(15) {
		return method(construct("Response", oneOf(b, nil, []expr{str("body")})...), "text")
	}
	args := []expr{str("/data")}
	aborts := b.has(p.Aborts) && b.chance(75)
	if aborts {
		args = append(args, object(field("signal", b.signal())))
	}
	then := block(give(dot(id("response"), "status")))
	if b.chance(60) {
		then = block(give(read(id("response"))))
	}
	if e.fails && b.chance(50) {
		first := do(method(read(id("response")), "then", b.logger("v"), b.logger("e")))
		then = append(block(first, b.log(dot(id("response"), "bodyUsed"))), then...)
	}
	request := method(global("fetch", args...), "then", arrow(names("response"), slices.Concat(block(b.log()), b.echo(30), then)...))
	if aborts && !e.fails {
		return method(request, "catch", b.logger("e"))
	}
	return request
}

// geolocation also decides, once, what the user will answer.
func (b *builder) geolocation() expr {
	b.setup.DenyLocation = b.taste>>63 == 1
	b.budget--
	return dot(id("navigator"), "geolocation")
}

func (b *builder) locate(e env) []stmt {
	if e.times > 2 {
		return nil
	}
	inner := e.inFunction().failing(b.has(p.Errors))
	return just(method(b.geolocation(), "getCurrentPosition",
		b.reacting(inner, names("position"), dot(id("position"), "coords", "latitude")),
		b.reacting(inner, names("error"), dot(id("error"), "code"))))
}

func (b *builder) locatePromise(e env) expr {
	if e.times > 2 {
		return b.settled(e)
	}
	ask := method(b.geolocation(), "getCurrentPosition", id("resolve"), id("reject"))
	return method(construct("Promise", arrow(names("resolve", "reject"), give(ask))), "then", arrow(nil, b.log()), arrow(nil, b.log()))
}

func (b *builder) store(e env) []stmt {
	storage, key := id("localStorage"), str(oneOf(b, "k", "l"))
	switch b.below(7) {
	case 6:
		return block(b.log(dot(storage, "length")))
	case 5:
		return just(method(storage, "clear"))
	case 0, 1:
		return block(b.log(method(storage, "getItem", key)))
	case 2:
		return append(just(method(storage, "removeItem", key)), b.log())
	}
	return append(just(method(storage, "setItem", key, str(b.name("s")))), b.print(e)...)
}
