package gen

import p "github.com/loopcheck/loopcheck/program"

// statements is filled by init, because its productions refer to it.
var statements []production[[]stmt]

func init() {
	statements = []production[[]stmt]{
		{p.Sync, 4, (*builder).print},
		{p.Sync, 2, (*builder).loop},
		{p.Sync, 2, (*builder).try},
		{p.Sync, 1, (*builder).branch},
		{p.Sync, 1, (*builder).callShared},
		{p.Sync, 9, (*builder).scheduled},
		{p.Sync, 1, (*builder).scheduleShared},
		{p.Sync, 2, (*builder).rivals},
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
	defer b.span()()
	switch {
	case e.yields && b.chance(45):
		return b.yield(e)
	case e.async && b.chance(45):
		return b.await(e)
	case b.full(e):
		return b.print(e)
	}
	write := pick(b, statements)
	made := write(b, e)
	if made == nil {
		return b.print(e)
	}
	for b.budget > 0 && b.apart(25) { // things of one kind compete for one queue
		made = append(made, write(b, e)...)
	}
	return made
}

// body returns up to most statements, after the given ones.
func (b *builder) body(e env, most int, first ...stmt) []stmt {
	n := b.below(most + 1)
	b.list(most, func() bool { return n > 0 && b.budget > 0 }, func() {
		first = append(first, b.statement(e)...)
		n--
	})
	return first
}

// ended sometimes adds a statement that leaves the block.
func (b *builder) ended(e env, percent int, body []stmt) []stmt {
	defer b.span()()
	if !b.chance(percent) {
		return body
	}
	switch {
	case e.fails && b.chance(35):
		return append(body, throw(b.reason()))
	case e.loops && b.chance(70):
		return append(body, &p.Branch{Continue: b.chance(20)})
	case e.returns && b.chance(20): // nothing, in both spellings
		return append(body, give(oneOf(b, nil, id("undefined"))))
	case e.returns && e.async && b.chance(20):
		return append(body, give(await(b.awaited(e))))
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
	return just(global(b.sharedFunction(e.fails && b.chance(40)), b.value(e)))
}

func (b *builder) sharedFunction(fails bool) string {
	return b.reuse(b.functions.of(fails), func() string {
		name, inner := b.name("run"), hoisted(fails).with("v")
		b.hoist(named(name, function(names("v"), b.ended(inner, 30, b.body(inner, 2, b.log(id("v"))))...)))
		return name
	})
}
