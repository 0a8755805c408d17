package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

type listener struct {
	target, kind, callback string
	capture                bool
}

func (b *builder) eventTarget() string {
	if b.has(p.Clicks) || b.chance(70) {
		return b.element()
	}
	b.once(&b.target, "target", func(name string) []stmt { return block(constant(name, construct("EventTarget"))) })
	return b.target
}

// eventCallback returns a listener, which may stop or cancel its event, change who
// listens, or send the event again.
func (b *builder) eventCallback(target, kind string) *p.Function {
	event := id("event")
	f := b.reacting(b.listening(), names("event"), oneOf(b, nil, []expr{dot(event, "eventPhase")}, []expr{dot(event, "defaultPrevented")})...)
	switch n := b.below(20); {
	case n >= 15:
		f.Body = append(just(method(id("event"), oneOf(b, "preventDefault", "stopPropagation", "stopImmediatePropagation"))), f.Body...)
	case n >= 11:
		f.Body = append(b.rewire(), f.Body...)
	case n >= 9:
		f.Body = append(b.dispatch(b.listening(), target, kind), f.Body...)
	}
	return f
}

// listen adds a listener that other places can remove.
func (b *builder) listen(target, kind string) []stmt {
	if target != b.target && kind == "click" && b.chance(25) {
		return just(assign(dot(id(target), "onclick"), b.eventCallback(target, kind)))
	}
	l := listener{target: target, kind: kind, callback: b.name("listener")}
	var callback expr = b.eventCallback(target, kind)
	if b.chance(8) {
		callback = object(field("handleEvent", callback))
	}
	b.hoist(constant(l.callback, callback))
	args := []expr{str(kind), id(l.callback)}
	switch n := b.below(20); {
	case n >= 16:
		l.capture, args = true, append(args, oneOf(b, word(p.True), flags("capture")))
	case n >= 13:
		args = append(args, flags("once"))
	case n == 12:
		args = append(args, flags("passive"))
	case n >= 6 && b.has(p.Aborts):
		args = append(args, object(field("signal", b.signal())))
	}
	b.listeners = append(b.listeners, l)
	return just(method(id(target), "addEventListener", args...))
}

// rewire removes a recent listener, adds it again, or both.
func (b *builder) rewire() (body []stmt) {
	if len(b.listeners) == 0 {
		return nil
	}
	l := oneOf(b, b.listeners[max(0, len(b.listeners)-2):]...)
	const add, remove = "addEventListener", "removeEventListener"
	for _, change := range oneOf(b, names(remove), names(remove), names(add), names(remove, add)) {
		args := []expr{str(l.kind), id(l.callback)}
		if l.capture != b.chance(10) {
			args = append(args, word(p.True))
		}
		body = append(body, do(method(id(l.target), change, args...)))
	}
	return body
}

func (b *builder) dispatch(e env, target, kind string) []stmt {
	if target != b.target && b.chance(40) {
		target = b.element()
	}
	if target != b.target && kind == "click" && b.chance(55) {
		return b.triggering(e, method(id(target), "click"))
	}
	event := construct(oneOf(b, "Event", "CustomEvent"), str(kind), flags(oneOf(b, names("bubbles", "cancelable"), names("bubbles"), nil)...))
	return b.triggering(e, b.log(method(id(target), "dispatchEvent", event)).(*p.ExprStmt).Value)
}

func (b *builder) event(e env) (body []stmt) {
	target, kind := b.eventTarget(), oneOf(b, "click", "click", "ping")
	if len(b.listeners) > 0 && b.chance(60) {
		l := oneOf(b, b.listeners...)
		target, kind = l.target, l.kind
	}
	if !e.retriggers {
		for range oneOf(b, 1, 2, 2, 3, 0) {
			body = append(body, b.listen(target, kind)...)
		}
	}
	if b.chance(50) { // so that a listener can name one that comes after it
		slices.Reverse(body)
	}
	if b.chance(20) {
		body = append(body, b.rewire()...)
	}
	return append(body, b.dispatch(e, target, kind)...)
}

// pageLastWords makes sure that a user's click has listeners to meet.
func (b *builder) pageLastWords(env) (last []stmt) {
	if !b.has(p.Clicks) {
		return nil
	}
	b.budget += 6
	for range 2 {
		last = append(last, b.listen(b.element(), "click")...)
	}
	b.setup.Clicks = oneOf(b, names("button"), names("button"), names("button", "button"))
	return last
}

func (b *builder) controller() expr {
	return id(b.reuse(&b.controllers, func() string {
		name := b.name("controller")
		b.hoist(constant(name, construct("AbortController")))
		if b.chance(60) {
			b.epilogue = append(b.epilogue, do(method(id(name), "abort")))
		}
		return name
	}))
}

func (b *builder) signal() expr {
	switch n := b.below(12); {
	case n == 11:
		return method(id("AbortSignal"), "abort", b.reason())
	case n >= 9:
		return method(id("AbortSignal"), "timeout", num(oneOf(b, 0, 1, 5)))
	case n >= 6:
		return method(id("AbortSignal"), "any", array(dot(b.controller(), "signal"), b.signal()))
	}
	return dot(b.controller(), "signal")
}

func (b *builder) abort(e env) []stmt {
	inner := e.inFunction().failing(b.has(p.Errors))
	abort := do(method(b.controller(), "abort", oneOf(b, nil, []expr{b.reason()})...))
	switch n := b.below(10); {
	case n == 9:
		return b.caught(e, func(env) []stmt { return block(do(method(b.signal(), "throwIfAborted")), b.log()) })
	case n >= 6:
		return block(abort, b.log(dot(b.controller(), "signal", "aborted")))
	}
	signal := b.name("signal")
	callback := b.reacting(inner, nil, dot(id(signal), "reason"))
	listen := method(id(signal), "addEventListener", str("abort"), callback)
	if b.chance(20) {
		listen = assign(dot(id(signal), "onabort"), callback)
	}
	return append(block(constant(signal, b.signal()), do(listen)), b.later(abort)...)
}
