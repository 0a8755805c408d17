package gen

func (b *builder) combine(e env) expr {
	name := oneOf(b, "all", "allSettled", "race", "any")
	b.budget--
	combined := method(id(b.class()), name, b.items(e, name))
	if name == "any" && e.fails && b.chance(50) { // an AggregateError prints only its name
		return method(combined, "catch", arrow(names("e"), b.log(dot(id("e"), "errors")), throw(id("e"))))
	}
	return combined
}

// items returns what the named combinator is given.
func (b *builder) items(e env, name string) expr {
	inner := e.deeper().failing(e.fails || name == "allSettled")
	switch n := b.below(100); {
	case n >= 92 && e.times == 1:
		item := resolved(id("i"))
		if inner.fails && name != "all" {
			item = method(id("Promise"), "reject", id("i"))
		}
		return method(id("Array"), "from", object(field("length", num(min(b.size(e), 70)))), arrow(names("_", "i"), give(item)))
	case n >= 80 && e.fails:
		inner.async, inner.yields = false, false
		return b.iterable(inner, false)
	}
	items := make([]expr, oneOf(b, 2, 2, 2, 3, 3, 1, 4, 0))
	if len(items) == 0 && (name == "race" || name == "any" && !e.fails) {
		items = append(items, nil)
	}
	fulfilled, rejections := b.below(len(items)+1), oneOf(b, 0, 0, 30, 90)
	for i := range items {
		// Promise.any is safe if one item is.
		item := inner.failing(inner.fails || name == "any" && i != fulfilled%len(items))
		if item.fails && b.chance(rejections) {
			items[i] = b.rejected()
		} else {
			items[i] = b.operand(item)
		}
	}
	return array(items...)
}
