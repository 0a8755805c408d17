package gen

import p "github.com/loopcheck/loopcheck/program"

// callback returns a function for the host to call, which prints its arguments first.
func (b *builder) callback(e env, params ...string) *p.Function {
	inner := e.inFunction(params...).failing(b.has(p.Errors))
	printed := ids(params)
	if len(params) == 0 && e.times > 1 && len(e.values) > 0 { // so that the runs can be told apart
		printed = append(printed, id(e.values[len(e.values)-1]))
	}
	return b.reacting(inner, params, printed...)
}

// reacting returns a callback that prints the given values, and goes on to do more.
func (b *builder) reacting(inner env, params []string, printed ...expr) *p.Function {
	defer b.span()()
	first := append(block(b.log(printed...)), b.echo(35)...)
	if b.budget > 0 && b.chance(20) { // what is first depends on the kind of callback that asks
		first = append(first, b.rivals(inner)...)
	}
	body := b.body(inner, 2, first...)
	if inner.fails && b.chance(25) {
		body = append(body, throw(b.reason()))
	} else if b.chance(8) && b.has(p.Thenables) { // which the host must ignore
		body = append(body, give(b.thenable(inner.failing(false))))
	} else if b.chance(4) { // which only an onclick may heed
		body = append(body, give(word(p.False)))
	}
	return arrow(params, body...)
}

// listening returns the env of a listener or an observer.
func (b *builder) listening() env {
	e := hoisted(b.has(p.Errors))
	e.depth, e.times = 3, 4
	return e
}

// triggering guards a statement that can lead back to itself, so that the program ends.
func (b *builder) triggering(e env, trigger expr) []stmt {
	if b.budget--; !e.retriggers {
		return just(trigger)
	}
	fuel := b.once("fuel", func(name string) []stmt { return block(variable(name, num(3))) })
	return block(when(binary(unary(p.Decrement, fuel), p.AtLeast, num(0)), do(trigger)))
}
