// Package gen writes random programs that are valid, finite, and free of anything
// that a standard leaves open except order.
//
// Faults live where things meet, so callbacks share promises, resolvers, timers and
// variables, and rival chains run side by side: one tick more or less changes the
// output. Unless the features errors or rejections are on, no program leaves an
// exception uncaught or a rejection unhandled, in any legal order.
package gen

import (
	"math/rand/v2"

	"pgregory.net/rapid"

	"github.com/loopcheck/loopcheck/program"
)

// Programs returns a generator of programs for the host. Each uses a random part
// of the given features, and of those that they rest on.
func Programs(host program.Host, features program.Features) *rapid.Generator[*program.Program] {
	features = Needed(features) & host.Features()
	word := rapid.Uint64()
	return rapid.Custom(func(t *rapid.T) *program.Program {
		draws := uint64(0)
		return build(host, features, func() uint64 {
			// rapid favours small numbers, so they are spread out. Zero stays the simplest choice.
			draws++
			if n := word.Draw(t, "choice"); n != 0 {
				return mix(n, draws)
			}
			return 0
		})
	})
}

// Nth returns program i of a campaign. It depends on the arguments alone.
func Nth(seed uint64, i int, host program.Host, features program.Features) *program.Program {
	return build(host, Needed(features)&host.Features(), rand.NewPCG(mix(seed, 0), mix(seed, uint64(i))).Uint64)
}

// mix is the last step of SplitMix64.
func mix(a, b uint64) uint64 {
	z := a + (b+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// A builder writes one program.
type builder struct {
	draw func() uint64
	host program.Host
	// features is this program's part of them, and focus the one that it leans on.
	features, focus program.Features
	// taste makes this program favour some productions and avoid others.
	taste uint64
	// usualDelay is the one that many of its timers share, and oddDelays the percentage that are no plain numbers.
	usualDelay, oddDelays int
	// budget is roughly the number of places that are still to print.
	budget        int
	labels, names int
	setup         program.Setup
	// prologue declares the shared things, each before anything that can reach it.
	prologue []stmt
	// epilogue holds what must happen at some time, after the rest has had its chance.
	epilogue []stmt
	shared
}

func build(host program.Host, features program.Features, draw func() uint64) *program.Program {
	b := &builder{draw: draw, host: host}
	b.swarm(features)
	b.taste = draw()
	b.usualDelay, b.oddDelays = oneOf(b, 0, 0, 0, 1, 1, 2, 5), oneOf(b, 3, 3, 3, 3, 3, 45)
	b.budget = oneOf(b, 6, 12, 16, 20, 20, 24, 24, 28, 32, 48)
	b.setup.Module = b.has(program.Modules)
	b.listenForErrors()
	b.patch()
	top := env{times: 1, async: b.setup.Module && b.has(program.Async) && b.chance(30)}
	var body []stmt
	if b.chance(60) {
		body = b.ruler(top)
	}
	for rounds := 0; b.budget > 0 && rounds < 64; rounds++ {
		body = append(body, b.statement(top)...)
	}
	body = append(body, b.lastWords(top)...)
	return &program.Program{Setup: b.setup, Strict: b.has(program.Strict), Body: append(b.prologue, body...)}
}

func (b *builder) has(feature program.Features) bool { return b.features&feature == feature }

func (b *builder) below(n int) int { return int(b.draw() % uint64(n)) }

// chance is false for the simplest draw.
func (b *builder) chance(percent int) bool { return b.below(100) >= 100-percent }

func oneOf[T any](b *builder, options ...T) T { return options[b.below(len(options))] }

// A production is one way to make a T.
type production[T any] struct {
	needs  program.Features
	weight int
	// make may decline, by returning the zero T, where it does not fit.
	make func(*builder, env) T
}

// pick chooses one of the productions that the program's features allow.
func pick[T any](b *builder, table []production[T]) func(*builder, env) T {
	weight := func(i int) int {
		p := &table[i]
		if !b.has(p.needs) {
			return 0
		}
		return p.weight * [...]int{4, 4, 1, 10}[b.taste>>(2*i%64)&3] * b.emphasis(p.needs)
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
