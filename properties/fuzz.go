package properties

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
	"github.com/loopcheck/loopcheck/runners"
)

// Fuzz makes f a fuzz target for the engine. A failure prints a shrunk program.
func Fuzz(f *testing.F, e Engine) {
	f.Helper()
	c, err := e.campaign()
	if err != nil {
		f.Fatal(err)
	}
	runner, err := e.open(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = runner.Close() })
	c.Fuzz(f, runner)
}

// fuzzInput is more bytes than any program's draws take, since rapid skips an input that runs out.
const fuzzInput = 1 << 16

// Fuzz makes f a fuzz target for a runner, with the campaign's host, features,
// strictness and known findings.
func (c Campaign) Fuzz(f *testing.F, runner runners.Runner) {
	f.Helper()
	checker, err := c.plan().Checker(f.Context(), runner)
	if err != nil {
		f.Fatal(err)
	}
	for seed := range uint64(8) {
		f.Add(seed, uint64(0))
	}
	programs := gen.Programs(checker.Tested())
	draws := make([]byte, fuzzInput)
	var mu sync.Mutex
	// The inputs are numbers, since Go's fuzzer would spend minutes on minimising each long string of bytes.
	f.Fuzz(func(t *testing.T, seed, edits uint64) {
		mu.Lock()
		defer mu.Unlock()
		fill(draws, seed, edits)
		var p *program.Program
		// rapid logs what is drawn, and the whole tree would bury the shrunk program.
		size := rapid.Map(programs, func(drawn *program.Program) int { p = drawn; return len(p.Body) })
		rapid.MakeFuzz(func(t *rapid.T) { size.Draw(t, "statements") })(t, draws)
		finding, err := checker.Check(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		if finding != nil {
			finding.Command = fmt.Sprintf("go test -run '%s'", t.Name())
			t.Fatal("\n" + text.Finding(result.Engine{Name: runner.Info().Name, Version: runner.Info().Version}, *finding))
		}
	})
}

// fill writes the bytes that a seed stands for, and changes one draw for each 16 bits of edits.
// The second half stays zero, which is the simplest choice and so ends any program.
func fill(draws []byte, seed, edits uint64) {
	random := rand.NewPCG(seed, 0)
	for word := range slices.Chunk(draws[:len(draws)/2], 8) {
		binary.LittleEndian.PutUint64(word, random.Uint64())
	}
	for ; edits != 0; edits >>= 16 {
		const usualDraws = 2048
		binary.LittleEndian.PutUint64(draws[edits%usualDraws*8:], random.Uint64()^edits)
	}
}
