package gen

import p "github.com/loopcheck/loopcheck/program"

// page holds the names of the browser's shared things.
type page struct {
	outer, text, target           string
	observers, controllers, ports []string
	listeners                     []listener
	windowListens                 bool
}

type listener struct {
	target, kind, callback string
	capture                bool
}

// triggering guards a statement that can lead back to itself, so that the program ends.
func (b *builder) triggering(e env, trigger expr) []stmt {
	if b.budget--; !e.retriggers {
		return just(trigger)
	}
	fuel := b.once(&b.fuel, "fuel", func(name string) []stmt { return block(variable(name, num(3))) })
	return block(when(binary(unary(p.Decrement, fuel), p.AtLeast, num(0)), do(trigger)))
}

// listening returns the env of a listener or an observer.
func (b *builder) listening() env {
	e := hoisted(b.has(p.Errors))
	e.depth, e.times = 3, 4
	return e
}

// element returns one of two elements in the page, the inner inside the outer.
func (b *builder) element() string {
	b.once(&b.outer, "outer", func(string) []stmt {
		child := func(parent expr, tag string) expr {
			return method(parent, "appendChild", method(id("document"), "createElement", str(tag)))
		}
		return block(constant("outer", child(dot(id("document"), "body"), "div")), constant("inner", child(id("outer"), "button")))
	})
	return oneOf(b, "inner", "outer")
}

func (b *builder) textNode() expr {
	b.element()
	return b.once(&b.text, "text", func(name string) []stmt {
		return block(constant(name, method(id("inner"), "appendChild", method(id("document"), "createTextNode", str("click")))))
	})
}

func flags(names ...string) expr {
	var props []*p.Prop
	for _, name := range names {
		props = append(props, field(name, word(p.True)))
	}
	return object(props...)
}

func (b *builder) observe(observer string) stmt {
	options := oneOf(b,
		names("attributes", "childList", "characterData", "subtree"), names("attributes"), names("attributes", "subtree"),
		names("attributeOldValue", "characterDataOldValue", "subtree"), names("childList", "characterData", "subtree"))
	chosen := flags(options...)
	if o := chosen.(*p.Object); options[0] == "attributes" && b.chance(15) {
		o.Props = append(o.Props, field("attributeFilter", array(str("title"))))
	}
	return do(method(id(observer), "observe", id(b.element()), chosen))
}

func (b *builder) observer() string {
	return b.reuse(&b.observers, func() string {
		name := b.name("observer")
		b.element()
		each := method(id("records"), "map", arrow(names("r"), give(dot(id("r"), oneOf(b, "type", "attributeName", "oldValue")))))
		b.hoist(constant(name, construct("MutationObserver", b.reacting(b.listening(), names("records"), each))), b.observe(name))
		return name
	})
}

func (b *builder) mutation(e env) []stmt {
	if len(b.observers) == 0 && e.retriggers {
		return nil
	}
	observer, element := "", id(b.element())
	if e.retriggers {
		observer = oneOf(b, b.observers...)
	} else {
		observer = b.observer()
	}
	switch n := b.below(20); {
	case n < 6:
		return b.triggering(e, method(element, "setAttribute", str(oneOf(b, "title", "data-n")), num(b.below(3))))
	case n < 9:
		return b.triggering(e, assign(dot(element, oneOf(b, "title", "className")), str(b.name("c"))))
	case n < 12:
		return b.triggering(e, assign(dot(b.textNode(), "data"), str(b.name("t"))))
	case n < 14:
		return b.triggering(e, method(element, "append", method(id("document"), "createElement", str("i"))))
	case n < 15:
		return b.triggering(e, oneOf(b, method(b.textNode(), "remove"), method(element, "removeAttribute", str("title"))))
	case n < 17:
		return block(b.log(dot(method(id(observer), "takeRecords"), "length")))
	case n < 18:
		return just(method(id(observer), "disconnect"))
	}
	return block(b.observe(observer))
}

func (b *builder) eventTarget() string {
	if b.has(p.Clicks) || b.chance(70) {
		return b.element()
	}
	b.once(&b.target, "target", func(name string) []stmt { return block(constant(name, construct("EventTarget"))) })
	return b.target
}

// eventCallback returns a listener, which may stop or cancel its event.
func (b *builder) eventCallback() *p.Function {
	f := b.reacting(b.listening(), names("event"), oneOf(b, nil, []expr{dot(id("event"), "eventPhase")}, []expr{dot(id("event"), "defaultPrevented")})...)
	if b.chance(25) {
		act := method(id("event"), oneOf(b, "preventDefault", "stopPropagation", "stopImmediatePropagation"))
		f.Body = append(just(act), f.Body...)
	}
	return f
}

// listen adds a listener that other places can remove.
func (b *builder) listen(target, kind string) []stmt {
	if target != b.target && kind == "click" && b.chance(15) {
		return just(assign(dot(id(target), "onclick"), b.eventCallback()))
	}
	l := listener{target: target, kind: kind, callback: b.name("listener")}
	b.hoist(constant(l.callback, b.eventCallback()))
	args := []expr{str(kind), id(l.callback)}
	switch n := b.below(10); {
	case n >= 8:
		l.capture, args = true, append(args, word(p.True))
	case n == 7:
		args = append(args, flags("once"))
	case n >= 5 && b.has(p.Aborts):
		args = append(args, object(field("signal", b.signal())))
	}
	b.listeners = append(b.listeners, l)
	return just(method(id(target), "addEventListener", args...))
}

func (b *builder) event(e env) (body []stmt) {
	target, kind := b.eventTarget(), oneOf(b, "click", "click", "ping")
	if !e.retriggers {
		for range oneOf(b, 1, 2, 0) {
			body = append(body, b.listen(target, kind)...)
		}
	}
	switch n := b.below(10); {
	case n >= 8 && len(b.listeners) > 0:
		l := oneOf(b, b.listeners...)
		args := []expr{str(l.kind), id(l.callback)}
		if l.capture {
			args = append(args, word(p.True))
		}
		return append(body, do(method(id(l.target), "removeEventListener", args...)))
	case n >= 4 && target != b.target:
		return append(body, b.triggering(e, method(id(b.element()), "click"))...)
	}
	event := construct(oneOf(b, "Event", "CustomEvent"), str(kind), flags(oneOf(b, names("bubbles", "cancelable"), names("bubbles"), nil)...))
	return append(append(body, b.triggering(e, method(id(target), "dispatchEvent", event))...), b.log())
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
		return name
	}))
}

func (b *builder) signal() expr {
	switch n := b.below(12); {
	case n == 11:
		return method(id("AbortSignal"), "abort", b.reason())
	case n >= 9:
		return method(id("AbortSignal"), "timeout", num(oneOf(b, 0, 1, 5)))
	case n >= 7:
		return method(id("AbortSignal"), "any", array(dot(b.controller(), "signal"), b.signal()))
	}
	return dot(b.controller(), "signal")
}

func (b *builder) abort(e env) []stmt {
	inner := e.inFunction().failing(b.has(p.Errors))
	abort := do(method(b.controller(), "abort", oneOf(b, nil, []expr{b.reason()})...))
	if b.chance(40) {
		return block(abort, b.log(dot(b.controller(), "signal", "aborted")))
	}
	signal := b.name("signal")
	listen := method(id(signal), "addEventListener", str("abort"), b.reacting(inner, nil, dot(id(signal), "reason")))
	return append(block(constant(signal, b.signal()), do(listen)), b.later(abort)...)
}
