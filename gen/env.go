package gen

import "slices"

// An env says what is in scope at a place in the program, and what is safe there.
type env struct {
	// values names the variables in scope that can be printed.
	values []string
	depth  int
	// times is how often this place may run for each run of the program.
	times int
	// fails says that a throw here is caught, or that a promise made here may be rejected.
	fails bool
	// catches says that only a try statement makes it so, which does not see a returned promise.
	catches bool
	// async and yields say that await and yield may be written.
	async, yields bool
	// returns says that return may be written, and adopts that its value is resolved with.
	returns, adopts bool
	// loops says that break may be written.
	loops bool
	// retriggers says that this code can run again because of an event that it causes.
	retriggers bool
}

const maxDepth, maxTimes = 4, 9

func (e env) failing(fails bool) env {
	e.fails = fails
	return e
}

func (e env) inTry() env {
	e.catches, e.fails = e.catches || !e.fails, true
	return e
}

func (e env) with(value string) env {
	e.values = append(slices.Clip(e.values), value)
	return e
}

func (e env) deeper() env {
	e.depth++
	return e
}

// inFunction is the env of the body of a function that is written here.
func (e env) inFunction(params ...string) env {
	inner := env{values: e.values, depth: e.depth + 1, times: e.times, fails: e.fails, returns: true, retriggers: e.retriggers}
	for _, param := range params {
		inner = inner.with(param)
	}
	return inner
}

// hoisted is the env of a function in the prologue, which anything may call.
func hoisted(fails bool) env {
	return env{depth: 2, times: 3, fails: fails, returns: true, retriggers: true}
}

// full reports whether only the smallest things fit here.
func (b *builder) full(e env) bool { return b.budget <= 0 || e.depth >= maxDepth }
