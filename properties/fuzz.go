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
// strictness and known findings. Its input is a gen.Tape.
func (c Campaign) Fuzz(f *testing.F, runner runners.Runner) {
	f.Helper()
	checker, err := c.plan().Checker(f.Context(), runner)
	if err != nil {
		f.Fatal(err)
	}
	for seed := range uint64(8) {
		f.Add(string(gen.NewTape(seed)))
	}
	f.Fuzz(func(t *testing.T, tape string) {
		finding, err := checker.Check(t.Context(), gen.Tape(tape).Program(checker.Tested()))
		if err != nil {
			t.Fatal(err)
		}
		if finding != nil {
			finding.Command = fmt.Sprintf("go test -run '%s'", t.Name())
			t.Fatal("\n" + text.Finding(result.Engine{Name: runner.Info().Name, Version: runner.Info().Version}, *finding))
		}
	})
}
