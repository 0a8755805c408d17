package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

type listener struct {
	target, kind, callback string
	capture                bool
}

// plainTarget names the one event target that is no element.
const plainTarget = "target"

func (b *builder) eventTarget() string {
	if b.has(p.Clicks) || b.chance(70) {
		return b.element()
	}
	b.once(plainTarget, func(name string) []stmt { return block(constant(name, construct("EventTarget"))) })
	return plainTarget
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
	if target != plainTarget && kind == "click" && b.chance(25) {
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
	if target != plainTarget && b.chance(40) {
		target = b.element()
	}
	if target != plainTarget && kind == "click" && b.chance(55) {
		return b.triggering(e, method(id(target), "click"))
	}
	event := construct(oneOf(b, "Event", "CustomEvent"), str(kind), flags(oneOf(b, names("bubbles", "cancelable"), names("bubbles"), nil)...))
	return b.triggering(e, b.logCall(method(id(target), "dispatchEvent", event)))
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

// userClicks has the user click, and makes sure that the click has listeners to meet.
func (b *builder) userClicks() (last []stmt) {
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
