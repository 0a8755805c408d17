package properties_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still change it
	_ = flag.Set("rapid.nofailfile", "true")
	debug.SetGCPercent(800) // as in the command, since goja makes much garbage
	os.Exit(m.Run())
}

func FuzzGoja(f *testing.F)   { properties.Campaign{}.Fuzz(f, enginetest.Open(f, "goja")) }
func FuzzChrome(f *testing.F) { properties.Campaign{}.Fuzz(f, enginetest.Open(f, "chrome")) }

func TestEveryTraceIsLegal(t *testing.T) {
	for _, name := range []string{"goja", "chrome"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner, programs := enginetest.Open(t, name), gen.Programs(program.Web, program.Core)
			rapid.Check(t, func(r *rapid.T) {
				p := programs.Draw(r, "program")
				traces, err := runner.Run(t.Context(), []runners.Script{{Source: p.String(), Uses: p.Uses()}})
				if err != nil {
					r.Fatal(err)
				}
				j, err := oracle.Judge(p, program.Web, traces[0], runner.Info().Deviations)
				if err != nil || j.Verdict != oracle.Conforms && j.Verdict != oracle.Deviates {
					r.Fatalf("%v %s %+v, %v", j.Verdict, j.Doubt, j.Violation, err)
				}
			})
		})
	}
}

func run(t *testing.T, c properties.Campaign, runner runners.Runner) result.Engine {
	t.Helper()
	got, err := c.Run(t.Context(), runner)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestSoundEnginesRaiseNoAlarm(t *testing.T) {
	for name, programs := range map[string]int{"goja": 1000, "chrome": 1000, "node": 500, "node26": 500} {
		t.Run(name, func(t *testing.T) {
			got := run(t, properties.Campaign{Seed: 1, Programs: programs, NoCorpus: true}, enginetest.Open(t, name))
			for _, f := range got.Findings {
				t.Error(text.Finding(got, f))
			}
			if got.Conforming+got.Deviating < programs-1 {
				t.Errorf("%+v", got.Counts)
			}
		})
	}
}

func TestTheStockLoopRunsEqualTimersOutOfOrder(t *testing.T) {
	t.Parallel()
	got := run(t, properties.Campaign{Seed: 1, Programs: 300, Features: program.Timeouts, NoCorpus: true}, enginetest.Open(t, "goja-nodejs"))
	if !slices.ContainsFunc(got.Findings, func(f result.Finding) bool { return f.Rule == string(oracle.TimerOrder) && f.Lines() <= 4 }) {
		t.Errorf("found %+v", got.Findings)
	}
}

func TestStrictnessMakesADeviationAFinding(t *testing.T) {
	chrome := enginetest.Open(t, "chrome")
	source := oracle.Describe(program.CaptureNotFirst).Witness
	witness, err := program.Parse("witness.js", source)
	if err != nil {
		t.Fatal(err)
	}
	files := []properties.File{{Program: witness, Source: source}}
	lenient, err := properties.Campaign{Repeat: 1}.RunFiles(t.Context(), chrome, files)
	if err != nil || len(lenient.Findings) > 0 || lenient.Deviations[program.CaptureNotFirst] != 1 {
		t.Errorf("by default: %+v, %v", lenient, err)
	}
	strict, err := properties.Campaign{Repeat: 1, Strict: true}.RunFiles(t.Context(), chrome, files)
	if err != nil || len(strict.Findings) != 1 || strict.Findings[0].Operation != program.CaptureNotFirst.String() {
		t.Errorf("strictly: %+v, %v", strict, err)
	}
}

// A slowRunner seems to hang on its first two runs of a program, and on any that it is given little time for.
type slowRunner struct {
	runners.Runner
	hung atomic.Int32
}

func (r *slowRunner) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	traces, err := r.Runner.Run(ctx, batch)
	for i := range traces {
		if batch[i].Hasty || batch[i].Source == gen.Nth(1, 0, program.Web, program.Core).String() && r.hung.Add(1) <= 2 {
			traces[i] = program.Trace{End: program.Hung}
		}
	}
	return traces, err
}

func TestAHangThatDoesNotRecurIsNoFinding(t *testing.T) {
	got, err := properties.Campaign{Seed: 1, Programs: 1, Features: program.Core, NoCorpus: true}.Run(t.Context(), &slowRunner{Runner: enginetest.Open(t, "goja")})
	if len(got.Findings) > 0 || got.Undecided != 1 || got.Violating != 0 || err != properties.InconclusiveError("1 of 1 programs on goja were undecided") {
		t.Errorf("%+v, %+v, %v", got.Counts, got.Findings, err)
	}
}

// A stallingRunner seems to hang once, on its first batch after the probes.
type stallingRunner struct {
	runners.Runner
	stalled atomic.Bool
}

func (r *stallingRunner) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	if !strings.Contains(batch[0].Source, "'present'") && !r.stalled.Swap(true) {
		return []program.Trace{{End: program.Hung}}, nil
	}
	return r.Runner.Run(ctx, batch)
}

func TestAHangOfAStoredFindingMustRecur(t *testing.T) {
	earlier := []result.Finding{{Rule: string(oracle.JobOrder), Operation: "then", Source: "console.log(1);"}}
	campaign := properties.Campaign{Programs: 1, Features: program.Core, NoCorpus: true, Earlier: earlier}
	if got := run(t, campaign, &stallingRunner{Runner: enginetest.Open(t, "goja")}); len(got.Findings)+len(got.Passed) > 0 {
		t.Errorf("found %+v, passed %q", got.Findings, got.Passed)
	}
}

func FuzzAHangMustRecur(f *testing.F) {
	properties.Campaign{Features: program.Core}.Fuzz(f, &stallingRunner{Runner: enginetest.Open(f, "goja")})
}

// An unsteadyRunner prints the same in each repeat of a program, but from the second on with no time passing.
type unsteadyRunner struct{ runners.Runner }

func (r unsteadyRunner) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	traces, err := r.Runner.Run(ctx, batch)
	for i := 1; i < len(traces); i++ {
		if batch[i].Source == batch[i-1].Source {
			clear(traces[i].Stamps)
		}
	}
	return traces, err
}

func TestEveryRepeatIsJudged(t *testing.T) {
	campaign := properties.Campaign{Seed: 1, Programs: 30, Repeat: 2, Features: program.Timeouts, NoCorpus: true}
	got := run(t, campaign, unsteadyRunner{enginetest.Open(t, "goja")})
	if !slices.ContainsFunc(got.Findings, func(f result.Finding) bool { return f.Rule == string(oracle.TimerEarly) && f.Race() }) {
		t.Errorf("%+v, %+v", got.Counts, got.Findings)
	}
}

// A refusingRunner can replay nothing, as when a transformer refuses the script.
type refusingRunner struct{ runners.Runner }

func (refusingRunner) Replay(context.Context, runners.Script) (program.Trace, error) {
	return program.Trace{}, errors.ErrUnsupported
}

func TestAScriptThatWasNotRunIsNotJudged(t *testing.T) {
	puzzles, err := corpus.All()
	if err != nil {
		t.Fatal(err)
	}
	answers, err := properties.RunPuzzles(t.Context(), refusingRunner{enginetest.Open(t, "goja")}, puzzles, true)
	if !errors.Is(err, errors.ErrUnsupported) || len(answers) > 0 {
		t.Errorf("%d answers, %v", len(answers), err)
	}
}
