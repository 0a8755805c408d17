package gen

import p "github.com/loopcheck/loopcheck/program"

// A builder writes one program.
type builder struct {
	choices
	host p.Host
	// features is this program's part of them, and focus the one that it leans on.
	features, focus p.Features
	// taste makes this program favour some productions and avoid others.
	taste uint64
	// usualDelay is the one that many of its timers share, and oddDelays the percentage that are no plain numbers.
	usualDelay, oddDelays int
	// budget is roughly the number of places that are still to print.
	budget        int
	labels, names int
	setup         p.Setup
	// prologue declares the shared things, each before anything that can reach it.
	prologue []stmt
	// epilogue holds what must happen at some time, after the rest has had its chance.
	epilogue []stmt
	shared
}

// mostStatements bounds the top level.
const mostStatements = 64

func build(host p.Host, features p.Features, source choices) *p.Program {
	b := &builder{choices: source, host: host}
	b.swarm(Needed(features) & host.Features())
	b.chooseTraits()
	b.listenForErrors()
	b.patch()
	top, body := b.firstWords()
	written := 0
	b.list(mostStatements, func() bool { return b.budget > 0 && written < mostStatements }, func() {
		b.budget = b.room(b.budget)
		body = append(body, b.statement(top)...)
		written++
	})
	b.budget = min(b.budget, 0)
	body = append(body, b.lastWords(top)...)
	return &p.Program{Setup: b.setup, Strict: b.has(p.Strict), Body: append(b.prologue, body...)}
}

func (b *builder) chooseTraits() {
	defer b.span()()
	b.taste = b.draw()
	b.usualDelay, b.oddDelays = oneOf(b, 0, 0, 0, 1, 1, 2, 5), oneOf(b, 3, 3, 3, 3, 3, 45)
	b.budget = oneOf(b, 6, 12, 16, 20, 20, 24, 24, 28, 32, 48)
	b.setup.Module = b.has(p.Modules)
}

// firstWords returns the env of the top level, and often a ruler to begin it with.
func (b *builder) firstWords() (top env, first []stmt) {
	defer b.span()()
	top = env{times: 1, async: b.setup.Module && b.has(p.Async) && b.chance(30)}
	if b.chance(60) {
		first = b.ruler(top)
	}
	return top, first
}

// has reports whether the program may use all of the given features.
func (b *builder) has(features p.Features) bool { return b.features&features == features }

func (b *builder) below(n int) int { return int(b.draw() % uint64(n)) }

// chance is false for the simplest draw.
func (b *builder) chance(percent int) bool { return b.below(100) >= 100-percent }

// upTo calls write n times, unless the source leaves some out.
func (b *builder) upTo(n int, write func()) {
	b.list(n, func() bool { return n > 0 }, func() {
		defer b.span()()
		write()
		n--
	})
}

// apart is a chance that can be turned off by itself.
func (b *builder) apart(percent int) bool {
	defer b.span()()
	return b.chance(percent)
}

func oneOf[T any](b *builder, options ...T) T { return options[b.below(len(options))] }

// A production is one way to make a T.
type production[T any] struct {
	needs  p.Features
	weight int
	// make may decline, by returning the zero T, where it does not fit.
	make func(*builder, env) T
}

// pick chooses one of the productions that the program's features allow.
func pick[T any](b *builder, table []production[T]) func(*builder, env) T {
	weight := func(i int) int {
		row := &table[i]
		if !b.has(row.needs) {
			return 0
		}
		liking := [...]int{4, 4, 1, 10}[b.taste>>(2*i%64)&3] // two bits of taste for each row
		return row.weight * liking * b.emphasis(row.needs)
	}
	return table[b.weighted(len(table), weight)].make
}

// lastWords ends the program's first task.
func (b *builder) lastWords(e env) (last []stmt) {
	defer b.span()()
	for _, d := range b.deferreds {
		last = append(last, b.later(b.settle(e, d))...)
	}
	last = append(last, b.userClicks()...)
	for _, s := range b.epilogue {
		last = append(last, b.later(s)...)
	}
	if last = append(last, b.log()); b.has(p.Errors) && !b.setup.Module && b.chance(15) {
		last = append(last, throw(b.reason()))
	}
	return last
}
