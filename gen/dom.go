package gen

import p "github.com/loopcheck/loopcheck/program"

// element returns one of two elements in the page, the inner inside the outer.
func (b *builder) element() string {
	b.once("outer", func(string) []stmt {
		child := func(parent expr, tag string) expr {
			return method(parent, "appendChild", method(id("document"), "createElement", str(tag)))
		}
		return block(constant("outer", child(dot(id("document"), "body"), "div")), constant("inner", child(id("outer"), "button")))
	})
	return oneOf(b, "inner", "outer")
}

func (b *builder) textNode() expr {
	b.element()
	return b.once("text", func(name string) []stmt {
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
	case n < 19:
		return just(method(id(observer), "disconnect"))
	}
	return block(b.observe(observer))
}

// onMutation schedules a callback through an observer of its own.
func (b *builder) onMutation(f expr) expr {
	return call(b.once("onMutation", func(name string) []stmt {
		return block(named(name, function(names("f"),
			constant("node", method(id("document"), "createTextNode", str(""))),
			do(method(construct("MutationObserver", id("f")), "observe", id("node"), flags("characterData"))),
			do(assign(dot(id("node"), "data"), str("x"))))))
	}), deaf(f))
}
