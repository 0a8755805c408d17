package gen

import (
	"strconv"

	p "github.com/loopcheck/loopcheck/program"
)

// name returns a name that the program does not have yet.
func (b *builder) name(kind string) string {
	b.names++
	return kind + strconv.Itoa(b.names)
}

// label returns a string that no other place prints.
func (b *builder) label() expr {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	n := b.labels
	b.labels, b.budget = n+1, b.budget-1
	if n < len(letters) {
		return str(letters[n : n+1])
	}
	return str(letters[n%len(letters):][:1] + strconv.Itoa(n/len(letters)))
}

// serial returns a number that no other place has.
func (b *builder) serial() expr {
	b.names++
	return num(b.names)
}

// log prints a new label and the given values.
func (b *builder) log(values ...expr) stmt { return do(b.logCall(values...)) }

func (b *builder) logCall(values ...expr) expr {
	args := append(make([]expr, 0, 1+len(values)), b.label())
	return method(id("console"), "log", append(args, values...)...)
}

// logger returns a callback that prints its argument.
func (b *builder) logger(param string) expr { return arrow(names(param), b.log(id(param))) }

// value returns something plain to print or to pass on.
func (b *builder) value(e env) expr {
	defer b.span()()
	switch n := b.below(10); {
	case n >= 6 && len(e.values) > 0:
		return id(e.values[len(e.values)-1-b.below(min(2, len(e.values)))])
	case n == 5:
		return unary(p.Increment, b.count())
	case n == 4:
		return oneOf(b, id("undefined"), word(p.Null), word(p.False), num(0), array(), object())
	}
	return b.serial()
}

func (b *builder) count() expr {
	return b.once("count", func(name string) []stmt { return block(variable(name, num(0))) })
}

func (b *builder) reason() expr {
	switch n := b.below(20); {
	case n == 19 && b.has(p.Promises): // which nothing may unwrap
		return resolved(num(0))
	case n == 18: // which nothing may take for success
		return oneOf(b, id("undefined"), num(0))
	case n >= 15:
		return construct("Error", str(b.name("x")))
	}
	return str(b.name("x"))
}
