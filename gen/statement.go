package gen

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

var statements []production[[]stmt]

func init() {
	statements = []production[[]stmt]{
		{p.Sync, 4, (*builder).print},
		{p.Sync, 2, (*builder).loop},
		{p.Sync, 2, (*builder).try},
		{p.Sync, 1, (*builder).branch},
		{p.Sync, 1, (*builder).callShared},
		{p.Sync, 9, (*builder).scheduled},
		{p.Sync, 2, (*builder).ruler},
		{p.Sync, 1, (*builder).crowd},
		{p.Sync, 1, (*builder).relay},
		{p.Promises, 14, (*builder).chain},
		{p.Promises, 2, (*builder).settleShared},
		{p.Promises, 1, (*builder).hostHandler},
		{p.Async, 5, (*builder).spawn},
		{p.Microtasks, 2, (*builder).microtask},
		{p.Timeouts, 6, (*builder).timeout},
		{p.Timeouts, 2, (*builder).clear},
		{p.Intervals, 3, (*builder).interval},
		{p.LongTasks, 6, (*builder).longTask},
		{p.Generators, 5, (*builder).driveGenerator},
		{p.AsyncGenerators, 9, (*builder).driveAsyncGenerator},
		{p.ForAwait, 9, (*builder).forAwait},
		{p.Errors, 4, (*builder).uncaught},
		{p.Rejections, 6, (*builder).dangle},
		{p.Mutations, 10, (*builder).mutation},
		{p.Events, 9, (*builder).event},
		{p.Aborts, 8, (*builder).abort},
		{p.Channels, 8, (*builder).portMessage},
		{p.WindowMessages, 7, (*builder).windowMessage},
		{p.Frames, 7, (*builder).frame},
		{p.Geolocation, 4, (*builder).locate},
		{p.Storage, 5, (*builder).store},
		{p.NextTick, 5, (*builder).nextTick},
		{p.Immediates, 5, (*builder).immediate},
		{p.Files, 5, (*builder).readFile},
	}
}

func (b *builder) statement(e env) []stmt {
	switch {
	case e.yields && b.chance(45):
		return b.yield(e)
	case e.async && b.chance(45):
		return b.await(e)
	case b.full(e):
		return b.print(e)
	}
	if made := pick(b, statements)(b, e); made != nil {
		return made
	}
	return b.print(e)
}

// body returns up to most statements, after the given ones.
func (b *builder) body(e env, most int, first ...stmt) []stmt {
	for n := b.below(most + 1); n > 0 && b.budget > 0; n-- {
		first = append(first, b.statement(e)...)
	}
	return first
}

// ended sometimes adds a statement that leaves the block.
func (b *builder) ended(e env, percent int, body []stmt) []stmt {
	if !b.chance(percent) {
		return body
	}
	switch {
	case e.fails && b.chance(35):
		return append(body, throw(b.reason()))
	case e.loops && b.chance(70):
		return append(body, &p.Branch{Continue: b.chance(20)})
	case e.returns && b.chance(10):
		return append(body, give(nil))
	case e.returns && e.adopts:
		return append(body, give(b.operand(e.failing(e.fails && !e.catches))))
	case e.returns:
		return append(body, give(b.held(e.failing(e.fails && !e.catches))))
	}
	return body
}

func (b *builder) print(e env) []stmt {
	if b.chance(50) {
		return block(b.log(b.value(e)))
	}
	return block(b.log())
}

// value returns something plain to print or to pass on.
func (b *builder) value(e env) expr {
	switch n := b.below(10); {
	case n >= 6 && len(e.values) > 0:
		return id(e.values[len(e.values)-1-b.below(min(2, len(e.values)))])
	case n == 5:
		return unary(p.Increment, b.count())
	case n == 4:
		return oneOf(b, id("undefined"), word(p.Null), word(p.False))
	}
	b.names++
	return num(b.names)
}

func (b *builder) count() expr {
	return b.once(&b.counter, "count", func(name string) []stmt { return block(variable(name, num(0))) })
}

func (b *builder) reason() expr {
	if text := str(b.name("x")); !b.chance(15) {
		return text
	}
	return construct("Error", str(b.name("x")))
}

func (b *builder) loop(e env) []stmt {
	n, counter := 2+b.below(2), b.name("i")
	if e.times *= n; e.times > maxTimes {
		return nil
	}
	e = e.deeper().with(counter)
	e.loops = true
	loop := repeat(counter, n, b.ended(e, 10, b.body(e, 1, b.statement(e)...))...)
	if b.chance(15) {
		loop.Init.(*p.Decl).Kind = p.VarDecl
	}
	return block(loop)
}

func (b *builder) branch(e env) []stmt {
	e = e.deeper()
	test := binary(unary(p.Increment, b.count()), p.Remainder, num(2))
	return block(&p.If{Test: test, Then: b.ended(e, 30, b.statement(e)), Else: b.body(e, 1)})
}

func (b *builder) try(e env) []stmt {
	return b.guarded(e, b.chance(70), b.chance(50), func(e env) []stmt { return b.ended(e, 60, b.body(e, 1, b.statement(e)...)) })
}

// guarded puts a body in a try statement.
func (b *builder) guarded(e env, catches, finishes bool, body func(env) []stmt) []stmt {
	e = e.deeper()
	try := &p.Try{}
	if finishes || !catches {
		e.adopts = false // the finally block may drop what is returned
		try.Finally = &p.Block{Body: b.ended(e, 10, b.body(e, 2, b.log()))}
	}
	if catches {
		try.Param, try.Catch = id("e"), &p.Block{Body: b.ended(e, 15, b.body(e.with("e"), 1, b.log(id("e"))))}
	}
	if catches {
		e = e.inTry()
	}
	try.Body = body(e)
	return block(try)
}

// caught makes sure that whatever body throws is caught.
func (b *builder) caught(e env, body func(env) []stmt) []stmt {
	if e.fails && b.chance(50) {
		return body(e)
	}
	return block(&p.Try{Body: body(e.inTry()), Param: id("e"), Catch: &p.Block{Body: block(b.log(id("e")))}})
}

// callShared calls a function that other places call too.
func (b *builder) callShared(e env) []stmt {
	if e.times > 3 {
		return nil
	}
	fails := e.fails && b.chance(40)
	f := b.reuse(b.functions.of(fails), func() string {
		name, inner := b.name("run"), hoisted(fails).with("v")
		b.hoist(named(name, function(names("v"), b.ended(inner, 30, b.body(inner, 2, b.log(id("v"))))...)))
		return name
	})
	return just(global(f, b.value(e)))
}

// callback returns a function for the host to call, which prints its arguments first.
func (b *builder) callback(e env, params ...string) *p.Function {
	inner := e.inFunction(params...).failing(b.has(p.Errors))
	printed := make([]expr, len(params))
	for i, param := range params {
		printed[i] = id(param)
	}
	if len(params) == 0 && e.times > 1 && len(e.values) > 0 { // so that the runs can be told apart
		printed = append(printed, id(e.values[len(e.values)-1]))
	}
	return b.reacting(inner, params, printed...)
}

// reacting returns a callback that prints the given values, and goes on to do more.
func (b *builder) reacting(inner env, params []string, printed ...expr) *p.Function {
	body := b.body(inner, 2, b.log(printed...))
	if inner.fails && b.chance(25) {
		body = append(body, throw(b.reason()))
	} else if b.chance(4) && b.has(p.Thenables) { // which the host must ignore
		body = append(body, give(b.thenable(inner.failing(false))))
	}
	return arrow(params, body...)
}

// A scheduler is a way to have a callback called later.
type scheduler struct {
	needs p.Features
	// slow says that each use takes real time.
	slow     bool
	schedule func(b *builder, callback expr) expr
}

var schedulers []scheduler

func init() {
	plain := func(name string) func(*builder, expr) expr {
		return func(_ *builder, f expr) expr { return global(name, f) }
	}
	schedulers = []scheduler{
		{p.Promises, false, func(_ *builder, f expr) expr { return method(resolved(), "then", f) }},
		{p.Microtasks, false, plain("queueMicrotask")},
		{p.Timeouts, true, func(b *builder, f expr) expr { return global("setTimeout", f, num(oneOf(b, 0, 0, 1, 2, 5))) }},
		{p.Async, false, func(_ *builder, f expr) expr { return call(async(arrow(nil, do(await(num(0))), do(call(f))))) }},
		{p.NextTick, false, func(_ *builder, f expr) expr { return method(id("process"), "nextTick", f) }},
		{p.Immediates, false, plain("setImmediate")},
	}
}

// scheduler returns one that the program's features allow, or else one that calls at once.
func (b *builder) scheduler() scheduler {
	for i, first := 0, b.below(len(schedulers)); i < len(schedulers); i++ {
		if s := schedulers[(first+i)%len(schedulers)]; b.has(s.needs) {
			return s
		}
	}
	return scheduler{schedule: func(_ *builder, f expr) expr { return call(f) }}
}

func (b *builder) scheduled(e env) []stmt {
	inner := e.inFunction().failing(false)
	return just(b.scheduler().schedule(b, arrow(nil, b.body(inner, 2, b.log())...)))
}

// later has the statements run now, or from some callback.
func (b *builder) later(statements ...stmt) []stmt {
	for b.chance(55) && len(statements) < 3 {
		statements = just(b.scheduler().schedule(b, arrow(nil, slices.Concat(block(b.log()), statements)...)))
		if b.chance(70) {
			break
		}
	}
	return statements
}

func (b *builder) microtask(e env) []stmt { return just(global("queueMicrotask", b.callback(e))) }

// lastWords ends the program's first task.
func (b *builder) lastWords(e env) (last []stmt) {
	for _, d := range b.deferreds {
		last = append(last, b.later(b.settle(e, d))...)
	}
	last = append(last, b.pageLastWords(e)...)
	if last = append(last, b.log()); b.has(p.Errors) && !b.setup.Module && b.chance(15) {
		last = append(last, throw(b.reason()))
	}
	return last
}
