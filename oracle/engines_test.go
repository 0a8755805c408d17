package oracle_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

func snippets(t testing.TB) []txtar.File {
	return txtar.Parse([]byte(read(t, "testdata/language.txtar"))).Files
}

func replay(t *testing.T, runner runners.Runner, source string) (*program.Program, program.Trace) {
	t.Helper()
	p := parse(t, source)
	trace, err := runner.Replay(t.Context(), runners.Script{Source: source, Uses: p.Uses(), Setup: p.Setup})
	if err != nil {
		t.Fatal(err)
	}
	return p, trace
}

func TestLanguageAgreesWithChrome(t *testing.T) {
	t.Parallel()
	chrome := enginetest.Open(t, "chrome")
	for _, snippet := range snippets(t) {
		p, trace := replay(t, chrome, string(snippet.Data))
		got, err := oracle.Predict(p, program.Web)
		if diff := cmp.Diff(trace.Lines, got.Lines); err != nil || diff != "" || got.Uncaught() || len(got.Lines) == 0 {
			t.Errorf("%s: %v, uncaught %v (-Chrome +oracle)\n%s", snippet.Name, err, got.Uncaught(), diff)
		}
	}
}

// witnessedOn names an engine that makes each departure.
var witnessedOn = map[string]program.Deviations{
	"chrome": program.V8&^program.Lagging | program.DepthInMicrotasks | program.IntervalOnGrid | program.ObserversByCreation |
		program.ErrorBeforeMicrotasks | program.PortsUnordered | program.CaptureNotFirst | program.AbortRemovesTwin | program.AbortRejectsRead,
	"firefox": program.EarlyClamp | program.IntervalFromStart | program.LateObserverMicrotask | program.NullBodyTask |
		program.UnusedThenDropped,
	"node":    program.TimersPhaseRepeats,
	"node20":  program.ModuleInPollPhase,
	"node26":  program.ImmediateBeforeDrain,
	"node10":  program.SyncIteratorLeftOpen,
	"quickjs": program.TryWraps | program.NoClamp,
}

func TestEachDeviationStillShows(t *testing.T) {
	t.Parallel()
	var covered program.Deviations
	for name, deviations := range witnessedOn {
		covered |= deviations
		t.Run(name, func(t *testing.T) {
			runner := enginetest.Open(t, name)
			if name == "node" && runner.Info().Deviations&deviations == 0 {
				t.Skip("this Node has libuv 1.48 or later")
			}
			for d := range deviations.Each() {
				var verdicts []oracle.Verdict
				for len(verdicts) < 20 && !slices.Contains(verdicts, oracle.Deviates) { // some are races
					p, trace := replay(t, runner, oracle.Describe(d).Witness)
					trace.Stamps = nil
					j, _ := oracle.Judge(p, runner.Info().Host, trace, d)
					verdicts = append(verdicts, j.Verdict)
				}
				if !slices.Contains(verdicts, oracle.Deviates) || runner.Info().Deviations&d == 0 {
					t.Errorf("%v: %v", d, verdicts)
				}
			}
		})
	}
	if covered != program.AllDeviations {
		t.Errorf("no engine for %v", program.AllDeviations&^covered)
	}
}

// No standard promises this, so it is never a verdict. TestOrders has the rule for microtasks.
func TestAChainOfTimersLetsAFrameThrough(t *testing.T) {
	t.Parallel()
	_, trace := replay(t, enginetest.Open(t, "chrome"), `let framed = false;
		requestAnimationFrame(() => { framed = true; });
		(function link(n) { if (framed || n > 1000) console.log(framed); else setTimeout(link, 0, n + 1); })(0);`)
	if !slices.Equal(trace.Lines, []string{"true"}) {
		t.Errorf("printed %q", trace.Lines)
	}
}
