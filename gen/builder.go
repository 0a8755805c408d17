package gen

import p "github.com/loopcheck/loopcheck/program"

// A builder writes one program.
type builder struct {
	draw func() uint64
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

func build(host p.Host, features p.Features, draw func() uint64) *p.Program {
	b := &builder{draw: draw, host: host}
	b.swarm(features)
	b.taste = draw()
	b.usualDelay, b.oddDelays = oneOf(b, 0, 0, 0, 1, 1, 2, 5), oneOf(b, 3, 3, 3, 3, 3, 45)
	b.budget = oneOf(b, 6, 12, 16, 20, 20, 24, 24, 28, 32, 48)
	b.setup.Module = b.has(p.Modules)
	b.listenForErrors()
	b.patch()
	top := env{times: 1, async: b.setup.Module && b.has(p.Async) && b.chance(30)}
	var body []stmt
	if b.chance(60) {
		body = b.ruler(top)
	}
	for rounds := 0; b.budget > 0 && rounds < 64; rounds++ {
		body = append(body, b.statement(top)...)
	}
	body = append(body, b.lastWords(top)...)
	return &p.Program{Setup: b.setup, Strict: b.has(p.Strict), Body: append(b.prologue, body...)}
}

// has reports whether the program may use all of the given features.
func (b *builder) has(features p.Features) bool { return b.features&features == features }

func (b *builder) below(n int) int { return int(b.draw() % uint64(n)) }

// chance is false for the simplest draw.
func (b *builder) chance(percent int) bool { return b.below(100) >= 100-percent }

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
	total := 0
	for i := range table {
		total += weight(i)
	}
	i := 0
	for rest := b.below(max(total, 1)); i < len(table)-1; i++ {
		if rest -= weight(i); rest < 0 {
			break
		}
	}
	return table[i].make
}

// lastWords ends the program's first task.
func (b *builder) lastWords(e env) (last []stmt) {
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
