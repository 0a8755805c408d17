package properties_test

import (
	"slices"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

// catchWithin is the number of programs in which any fault must show, on any seed.
const catchWithin = 5000

// A suspect is a running engine from package faulty.
type suspect struct {
	faulty.Engine
	runner runners.Runner
}

func openSuspect(t testing.TB, engine faulty.Engine) suspect {
	t.Helper()
	runner, err := engine.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := runner.Close(); err != nil {
			t.Error(err)
		}
	})
	return suspect{engine, runner}
}

// firstViolation returns the index of the first of a campaign's programs that catches
// the engine, or catchWithin. To save time it passes over those that lack an API
// which the fault needs, and that can only make the index larger.
func (s suspect) firstViolation(t testing.TB, seed uint64) int {
	t.Helper()
	const oftenImplicit = program.Promises | program.Thenables | program.OddThenables | program.Async | program.Timeouts
	needs := s.Features &^ oftenImplicit
	for i := range catchWithin {
		p := gen.Nth(seed, i, s.Host, s.Host.Features())
		if p.Uses()&needs != needs {
			continue
		}
		trace, err := s.runner.Replay(t.Context(), runners.Script{Source: p.String(), Uses: p.Uses(), Setup: p.Setup})
		if err != nil {
			t.Fatal(err)
		}
		judgement, err := oracle.Judge(p, s.Host, trace, s.runner.Info().Deviations)
		if err != nil {
			t.Fatalf("seed %d, program %d: %v", seed, i, err)
		}
		if judgement.Verdict == oracle.Violates {
			return i
		}
	}
	return catchWithin
}

func (s suspect) campaign(t testing.TB, seed uint64, start, programs int) result.Engine {
	t.Helper()
	got, err := properties.Campaign{Seed: seed, Start: start, Programs: programs, NoCorpus: true}.Run(t.Context(), s.runner)
	if err != nil {
		t.Fatal(err)
	}
	return got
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
				var findings []result.Finding
				for seed := range uint64(3) {
					if findings = s.campaign(t, seed+1, s.firstViolation(t, seed+1), 1).Findings; len(findings) == 1 && findings[0].Rule == string(rule) {
						return
					}
				}
				t.Errorf("want one finding under %s, got %+v", rule, findings)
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

// BenchmarkFaulty measures how many programs it takes to catch each fault, and unless
// -short is given, what is then reported. docs/detection.md explains the figures.
func BenchmarkFaulty(b *testing.B) {
	const seeds, furtherPrograms, legalPrograms = 10, 200, 2000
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
			var firsts []int
			for seed := range uint64(seeds) {
				firsts = append(firsts, s.firstViolation(b, seed+1))
			}
			sorted := slices.Sorted(slices.Values(firsts))
			b.ReportMetric(1+float64(sorted[seeds/2-1]+sorted[seeds/2])/2, "median")
			b.ReportMetric(1+float64(sorted[seeds-1]), "max")
			if testing.Short() || firsts[0] == catchWithin {
				return
			}
			began := time.Now()
			b.ReportMetric(float64(s.campaign(b, 1, firsts[0], 1).Findings[0].Lines()), "lines")
			b.ReportMetric(time.Since(began).Seconds(), "shrink-s")
			b.ReportMetric(float64(len(s.campaign(b, 1, firsts[0], furtherPrograms).Findings)), "findings")
		})
	}
}
