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
