package properties_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

// catchWithin is the number of programs in which any fault must show, on any seed.
const catchWithin = 5000

// beyondTheGenerator needs an uncaught error and a long task to meet, so only a small program catches it in time.
const beyondTheGenerator = "drain-after-timer-throws"

// batchSize is small, since most faults are caught by the first few programs.
const batchSize = 16

var faultyOn = flag.String("faulty.on", "goja", "the engine that runs the faulty ones as its prelude: goja or quickjs")

// A suspect is a running engine from package faulty.
type suspect struct {
	faulty.Engine
	runner runners.Runner
}

func openSuspect(t testing.TB, engine faulty.Engine) suspect {
	t.Helper()
	runner, err := engine.OpenOn(func(options runners.Options) (runners.Runner, error) {
		return enginetest.Try(t, *faultyOn, options)
	})
	if err != nil {
		t.Fatal(err)
	}
	return suspect{engine, runner}
}

// firstViolation returns the index of the first of a campaign's programs that catches
// the engine, and fails if none does. To save time it passes over those that lack an
// API which the fault needs, and that can only make the index larger.
func (s suspect) firstViolation(t testing.TB, seed uint64) (int, *oracle.Violation) {
	t.Helper()
	const oftenImplicit = program.Promises | program.Thenables | program.OddThenables | program.Async | program.Timeouts
	needs := s.Features &^ oftenImplicit
	var indexes []int
	var programs []*program.Program
	for i := range catchWithin {
		p := gen.Nth(seed, i, s.Host, s.Host.Features())
		if p.Uses()&needs == needs {
			indexes, programs = append(indexes, i), append(programs, p)
		}
		if len(programs) < batchSize && i < catchWithin-1 {
			continue
		}
		for n, violation := range s.violations(t, programs) {
			if violation != nil {
				return indexes[n], violation
			}
		}
		indexes, programs = nil, nil
	}
	t.Fatalf("none of %d programs of seed %d catches the fault: %s", catchWithin, seed, s.Fault)
	return 0, nil
}

// violations runs programs as one batch, as a campaign does, and has nil for each that is no violation.
func (s suspect) violations(t testing.TB, programs []*program.Program) (violations []*oracle.Violation) {
	t.Helper()
	var batch []runners.Script
	for _, p := range programs {
		batch = append(batch, runners.Script{Source: p.String(), Uses: p.Uses(), Setup: p.Setup})
	}
	traces, err := s.runner.Run(t.Context(), batch)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range programs {
		judgement, err := oracle.Judge(p, s.Host, traces[i], s.runner.Info().Deviations)
		if err != nil {
			t.Fatalf("%v\n%s", err, p)
		}
		violations = append(violations, judgement.Violation)
	}
	return violations
}

func (s suspect) campaign(t testing.TB, seed uint64, start, programs int) result.Engine {
	t.Helper()
	got, err := properties.Campaign{Seed: seed, Start: start, Programs: programs, NoCorpus: true}.Run(t.Context(), s.runner)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestEveryFaultIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("there are over 200 faults")
	}
	for _, engine := range slices.DeleteFunc(faulty.All(), func(e faulty.Engine) bool { return e.Legal }) {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			s := openSuspect(t, engine)
			if engine.Name == beyondTheGenerator {
				if len(s.campaign(t, 1, 0, catchWithin).Findings) == 0 {
					t.Error("no small program catches the fault")
				}
				return
			}
			first, _ := s.firstViolation(t, 1)
			if *faultyOn == "goja" {
				return // shrinking every fault is too slow for each commit
			}
			// A process has a real clock, so one program need not show the fault twice.
			for start := first; start < catchWithin; start += batchSize {
				if len(s.campaign(t, 1, start, batchSize).Findings) > 0 {
					return
				}
			}
			t.Errorf("program %d shows the fault, but no campaign from there on reports it", first)
		})
	}
}

func TestFaultsAreCaughtUnderTheirRule(t *testing.T) {
	rules := map[string]oracle.Rule{
		"click-is-task":             oracle.RunToCompletion,
		"resolve-runs-handlers":     oracle.RunToCompletion,
		"await-three-ticks":         oracle.JobOrder,
		"finally-early":             oracle.JobOrder,
		"timers-share-checkpoint":   oracle.MicrotaskCheckpoint,
		"equal-deadlines-reversed":  oracle.TimerOrder,
		"delays-ignored":            oracle.TimerEarly,
		"window-messages-reversed":  oracle.MessageOrder,
		"rejections-reversed":       oracle.RejectionOrder,
		"handler-moves-last":        oracle.ListenerOrder,
		"frame-reversed":            oracle.TaskOrder,
		"jobs-before-ticks":         oracle.NextTickOrder,
		"timers-between-immediates": oracle.PhaseOrder,
		"interval-stops-at-5":       oracle.LostCallback,
		"clear-fails-in-job":        oracle.ExtraCallback,
		"timer-arguments-lost":      oracle.WrongValue,
		"clear-spent-crashes":       oracle.Crash,
		"cleared-interval-hangs":    oracle.Hang,
	}
	for _, engine := range faulty.All() {
		if rule, ok := rules[engine.Name]; ok {
			t.Run(engine.Name, func(t *testing.T) {
				t.Parallel()
				s := openSuspect(t, engine)
				// A fault can also break another rule, as a late job does that would have cleared a timer.
				var broken []oracle.Rule
				for seed := uint64(1); seed <= 8 && !slices.Contains(broken, rule); seed++ {
					_, violation := s.firstViolation(t, seed)
					broken = append(broken, violation.Rule)
				}
				if !slices.Contains(broken, rule) {
					t.Errorf("want a violation of %s, got %q", rule, broken)
				}
			})
		}
	}
}

func TestLegalEnginesAreNeverReported(t *testing.T) {
	for i, engine := range slices.DeleteFunc(faulty.All(), func(e faulty.Engine) bool { return !e.Legal }) {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			got := openSuspect(t, engine).campaign(t, uint64(i), 0, 150)
			if got.Unsupported != 0 {
				t.Errorf("the engine lacks %v", got.Unsupported)
			}
			for _, f := range got.Findings {
				t.Errorf("false alarm, %s:\n%sprinted %q", f.ID(), f.Source, f.Observed)
			}
		})
	}
}

// BenchmarkFaulty measures how many of a seed's programs it takes to catch each fault. docs/detection.md explains the figures.
func BenchmarkFaulty(b *testing.B) {
	const seeds, legalPrograms = 10, 2000
	for _, engine := range faulty.All() {
		b.Run(engine.Name, func(b *testing.B) {
			s := openSuspect(b, engine)
			if b.ReportMetric(0, "ns/op"); s.Legal {
				if testing.Short() {
					b.Skip()
				}
				got := s.campaign(b, 1, 0, legalPrograms)
				b.ReportMetric(float64(got.Undecided), "undecided")
				b.ReportMetric(float64(len(got.Findings)), "findings")
				return
			}
			if s.Name == beyondTheGenerator {
				b.Skip()
			}
			var firsts []int
			for seed := range uint64(seeds) {
				first, _ := s.firstViolation(b, seed+1)
				firsts = append(firsts, first)
			}
			sorted := slices.Sorted(slices.Values(firsts))
			b.ReportMetric(1+float64(sorted[seeds/2-1]+sorted[seeds/2])/2, "median")
			b.ReportMetric(1+float64(sorted[seeds-1]), "max")
		})
	}
}
