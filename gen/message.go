package gen

func (b *builder) messageListener() expr {
	return b.reacting(b.listening(), names("event"), dot(id("event"), "data"))
}

// channel returns a MessageChannel whose first port listens, sooner or later.
func (b *builder) channel() string {
	return b.reuse(&b.channels, func() string {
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
	return call(b.once("onMessage", func(name string) []stmt {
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
	return b.triggering(e, global("postMessage", b.serial(), str("*")))
}
