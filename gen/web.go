package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

func (b *builder) messageListener() expr {
	return b.reacting(b.listening(), names("event"), dot(id("event"), "data"))
}

// channel returns a MessageChannel whose first port listens, sooner or later.
func (b *builder) channel() string {
	return b.reuse(&b.ports, func() string {
		name := b.name("channel")
		port := func() expr { return dot(id(name), "port1") }
		b.hoist(constant(name, construct("MessageChannel")))
		b.budget-- // so that listeners do not make channels without end
		if b.chance(25) {
			b.hoist(do(method(port(), "addEventListener", str("message"), b.messageListener())))
		}
		switch b.below(10) {
		case 9:
			b.hoist(do(method(port(), "addEventListener", str("message"), b.messageListener())))
			b.epilogue = append(b.epilogue, do(method(port(), "start")))
		case 8:
			start := do(assign(dot(port(), "onmessage"), b.messageListener()))
			b.epilogue = append(b.epilogue, start)
		default:
			b.hoist(do(assign(dot(port(), "onmessage"), b.messageListener())))
		}
		return name
	})
}

// onMessage schedules a callback through a channel of its own.
func (b *builder) onMessage(f expr) expr {
	return call(b.once(&b.messenger, "onMessage", func(name string) []stmt {
		return block(named(name, function(names("f"),
			constant("channel", construct("MessageChannel")),
			do(assign(dot(id("channel"), "port1", "onmessage"), id("f"))),
			do(method(dot(id("channel"), "port2"), "postMessage", num(0))))))
	}), deaf(f))
}

func (b *builder) portMessage(e env) (body []stmt) {
	for range 1 + b.below(2) {
		b.names++
		body = append(body, b.triggering(e, method(dot(id(b.channel()), "port2"), "postMessage", num(b.names)))...)
	}
	return body
}

func (b *builder) windowMessage(e env) []stmt {
	if !b.windowListens {
		b.windowListens = true
		b.hoist(do(global("addEventListener", str("message"), b.messageListener())))
	}
	b.names++
	return b.triggering(e, global("postMessage", num(b.names), str("*")))
}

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
