package enginetest

import (
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// Run runs the sources as one batch.
func Run(t testing.TB, runner runners.Runner, sources ...string) []program.Trace {
	t.Helper()
	var scripts []runners.Script
	for _, source := range sources {
		scripts = append(scripts, runners.Script{Source: source})
	}
	traces, err := runner.Run(t.Context(), scripts)
	if err != nil {
		t.Fatal(err)
	}
	return traces
}

// Expect checks how a trace ends, and its lines.
func Expect(t testing.TB, trace program.Trace, end program.Ending, lines ...string) {
	t.Helper()
	if trace.End != end || !slices.Equal(trace.Lines, lines) {
		t.Errorf("got %+v, want %q and ending %d", trace, lines, end)
	}
}
