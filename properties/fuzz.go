package properties

import (
	"fmt"
	"testing"

	"github.com/loopcheck/loopcheck/gen"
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

// Fuzz makes f a fuzz target for a runner, with the campaign's host, features,
// strictness and known findings. Its inputs make a gen.Tape.
func (c Campaign) Fuzz(f *testing.F, runner runners.Runner) {
	f.Helper()
	checker, err := c.plan().Checker(f.Context(), runner)
	if err != nil {
		f.Fatal(err)
	}
	for seed := range uint64(8) {
		n := seed << 32 // far apart, since the fuzzer changes a number by little
		f.Add(n, n+1<<24, n+2<<24, n+3<<24, n+4<<24)
	}
	// The inputs are numbers, since Go's fuzzer would spend a minute on minimising each new string of bytes.
	f.Fuzz(func(t *testing.T, traits, first, second, third, fourth uint64) {
		finding, err := checker.Check(t.Context(), gen.Tape{traits, first, second, third, fourth}.Program(checker.Tested()))
		if err != nil {
			t.Fatal(err)
		}
		if finding != nil {
			finding.Command = fmt.Sprintf("go test -run '%s'", t.Name())
			t.Fatal("\n" + text.Finding(result.Engine{Name: runner.Info().Name, Version: runner.Info().Version}, *finding))
		}
	})
}
