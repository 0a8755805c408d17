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

// Programs returns a generator of programs for the host, which rapid can shrink. Each
// uses a random part of the given features, and of those that they rest on.
func Programs(host program.Host, features program.Features) *rapid.Generator[*program.Program] {
	return rapid.Custom(func(t *rapid.T) *program.Program { return build(host, features, &rapidSource{t: t, seed: plain}) })
}

// Nth returns program i of a campaign. It depends on the arguments alone.
func Nth(seed uint64, i int, host program.Host, features program.Features) *program.Program {
	return build(host, features, stream{rand.NewPCG(mix(seed, 0), mix(seed, uint64(i)))})
}

// Program returns the program that the tape stands for, given the host and the features.
func (tape Tape) Program(host program.Host, features program.Features) *program.Program {
	return build(host, features, newTapeSource(tape))
}
