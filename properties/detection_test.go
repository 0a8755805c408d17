package properties_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

// These benchmarks measure what is said of faulty engines. docs/detection.md explains them.

var (
	heldOut  = flag.Bool("faulty.heldout", false, "measure on the second set of faults, which was held out")
	trials   = flag.Int("faulty.trials", 0, "how many engines to draw, in place of all or of 100")
	seeds    = flag.Int("faulty.seeds", 10, "how many seeds each engine with one fault gets")
	nodePath = flag.String("faulty.node", "node", "the Node that runs the faulty engines, 20.18 or later")
)

// detectionPrograms leaves as many places for the seed's programs as for the small ones.
const detectionPrograms = 3000

// A remembering runner runs each script once, since the faulty engines are deterministic.
type remembering struct {
	runners.Runner
	traces sync.Map
}

func (r *remembering) Info() runners.Info {
	info := r.Runner.Info()
	info.Name = "faulty"
	return info
}

func (r *remembering) Run(ctx context.Context, batch []runners.Script) (traces []program.Trace, err error) {
	var unseen []runners.Script
	for i, script := range batch {
		if _, seen := r.traces.Load(script.Source); !seen && (i == 0 || script.Source != batch[i-1].Source) {
			unseen = append(unseen, script)
		}
	}
	fresh, err := r.Runner.Run(ctx, unseen)
	if err != nil {
		return nil, err
	}
	for i, trace := range fresh {
		r.traces.Store(unseen[i].Source, trace)
	}
	for _, script := range batch {
		trace, _ := r.traces.Load(script.Source)
		traces = append(traces, trace.(program.Trace))
	}
	return traces, nil
}

// withEngine calls use with a running engine.
func withEngine(t testing.TB, engine faulty.Engine, use func(runners.Runner)) {
	t.Helper()
	if _, err := exec.LookPath(*nodePath); err != nil {
		t.Skip(err)
	}
	runner, err := engine.OpenOnV8(*nodePath)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = runner.Close() }()
	use(&remembering{Runner: runner})
}

func namedEngine(t testing.TB, names ...string) (engine faulty.Engine) {
	t.Helper()
	var parts []faulty.Engine
	for _, name := range names {
		i := slices.IndexFunc(faulty.All(), func(e faulty.Engine) bool { return e.Name == name })
		if i < 0 {
			t.Fatalf("no engine is named %s", name)
		}
		parts = append(parts, faulty.All()[i])
	}
	return together(parts)
}

func together(parts []faulty.Engine) faulty.Engine {
	engine := parts[0]
	for _, part := range parts[1:] {
		engine = engine.With(part)
	}
	return engine
}

// measured returns the faults to measure on, in a fixed random order.
func measured() []faulty.Engine {
	engines := slices.DeleteFunc(faulty.All(), func(e faulty.Engine) bool { return e.Legal || e.HeldOut != *heldOut || e.TwinOf != "" })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(engines), func(i, j int) { engines[i], engines[j] = engines[j], engines[i] })
	return engines
}

func limited[T any](list []T) []T {
	if *trials > 0 {
		return list[:min(len(list), *trials)]
	}
	return list
}

// draw returns so many different faults of one host.
func draw(random *rand.Rand, count int) []faulty.Engine {
	engines := measured()
	host := engines[random.IntN(len(engines))].Host
	engines = slices.DeleteFunc(engines, func(e faulty.Engine) bool { return e.Host != host })
	random.Shuffle(len(engines), func(i, j int) { engines[i], engines[j] = engines[j], engines[i] })
	return engines[:min(count, len(engines))]
}

func detect(t testing.TB, c properties.Campaign, runner runners.Runner) result.Engine {
	t.Helper()
	c.Programs = detectionPrograms
	got, err := c.Run(t.Context(), runner)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func ids(findings []result.Finding) (list []string) {
	for _, f := range findings {
		list = append(list, f.ID())
	}
	return list
}

// A score counts trials, and prints each as it goes, since a benchmark's log is cut short.
type score struct{ met, all int }

func (s *score) add(met bool, format string, args ...any) {
	word := "missed"
	if s.all++; met {
		s.met, word = s.met+1, "met"
	}
	fmt.Printf("%s\t%s\n", word, fmt.Sprintf(format, args...))
}

func (s score) report(b *testing.B, unit string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(s.all), unit+"-tried")
	b.ReportMetric(100*float64(s.met)/float64(s.all), unit+"-%")
}

// BenchmarkOneFault counts the engines that give one finding, of the same name, on every seed.
func BenchmarkOneFault(b *testing.B) {
	var engines score
	for _, engine := range limited(measured()) {
		withEngine(b, engine, func(runner runners.Runner) {
			var answers []string
			for seed := range uint64(*seeds) {
				answers = append(answers, strings.Join(ids(detect(b, properties.Campaign{Seed: seed + 1}, runner).Findings), " "))
			}
			answers = slices.Compact(slices.Sorted(slices.Values(answers)))
			engines.add(len(answers) == 1 && len(strings.Fields(answers[0])) == 1, "%s: %q", engine.Name, answers)
		})
	}
	engines.report(b, "engines")
}

// shows reports for each finding whether its program also fails on an engine.
func shows(t testing.TB, engine faulty.Engine, findings []result.Finding) (failing []bool) {
	withEngine(t, engine, func(runner runners.Runner) {
		for _, f := range findings {
			p, err := program.Parse("", f.Source)
			if err != nil {
				t.Fatal(err)
			}
			trace, err := runner.Replay(t.Context(), runners.Script{Source: f.Source, Setup: p.Setup})
			if err != nil {
				t.Fatal(err)
			}
			judgement, _ := oracle.Judge(p, engine.Host, trace, runner.Info().Deviations)
			failing = append(failing, judgement.Verdict == oracle.Violates)
		}
	})
	return failing
}

// BenchmarkSeveralFaults counts the faults that have a finding of their own: one whose program fails with that fault alone.
func BenchmarkSeveralFaults(b *testing.B) {
	random := rand.New(rand.NewPCG(2, 2))
	var faults, engines score
	for i := range limited(make([]struct{}, 100)) {
		parts := draw(random, 2+random.IntN(4))
		var findings []result.Finding
		withEngine(b, together(parts), func(runner runners.Runner) {
			findings = detect(b, properties.Campaign{Seed: uint64(i + 1)}, runner).Findings
		})
		var failing [][]bool
		for _, part := range parts {
			failing = append(failing, shows(b, part, findings))
		}
		owners := match(failing)
		for n, part := range parts {
			faults.add(slices.Contains(owners, n), "  %s", part.Name)
		}
		engines.add(len(slices.DeleteFunc(owners, func(n int) bool { return n < 0 })) == len(parts), "%s: %q", together(parts).Name, ids(findings))
	}
	faults.report(b, "faults")
	engines.report(b, "engines")
}

// match gives as many faults as it can a different finding each, and returns each finding's fault, or -1.
func match(failing [][]bool) []int {
	owners := slices.Repeat([]int{-1}, len(failing[0]))
	var place func(fault int, tried map[int]bool) bool
	place = func(fault int, tried map[int]bool) bool {
		for finding, fails := range failing[fault] {
			if !fails || tried[finding] {
				continue
			}
			tried[finding] = true
			if owners[finding] < 0 || place(owners[finding], tried) {
				owners[finding] = fault
				return true
			}
		}
		return false
	}
	for fault := range failing {
		place(fault, map[int]bool{})
	}
	return owners
}

// withKnown runs a campaign with a known file, and updates that if asked to.
func withKnown(t testing.TB, engine faulty.Engine, path string, c properties.Campaign, update bool) (got result.Engine) {
	t.Helper()
	var err error
	if c.Known, err = properties.ReadKnown(path, update); err != nil {
		t.Fatal(err)
	}
	withEngine(t, engine, func(runner runners.Runner) {
		if got, err = c.Run(t.Context(), runner); err == nil && update {
			_, err = c.Known.Update([]result.Engine{got})
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func news(e result.Engine) []result.Finding {
	return slices.DeleteFunc(slices.Clone(e.Findings), func(f result.Finding) bool { return f.Known })
}

// regress accepts one fault, and then adds another. Only a finding whose program the added fault has a part in counts.
func regress(b *testing.B, accepted, added faulty.Engine, caught, fixed *score) {
	path := filepath.Join(b.TempDir(), "known.txt")
	before := withKnown(b, accepted, path, properties.Campaign{Seed: 1, Programs: detectionPrograms}, true)
	if len(before.Findings) == 0 {
		fmt.Printf("left out\t%s, which was not found\n", accepted.Name)
		return
	}
	found := news(withKnown(b, accepted.With(added), path, properties.Campaign{Seed: 2, Programs: detectionPrograms}, false))
	old, alone := shows(b, accepted, found), shows(b, added, found)
	named := false
	for i, f := range found {
		named = named || !old[i] || alone[i] || f.Changes != ""
	}
	caught.add(named, "%s, then %s: %q, then %q", accepted.Name, added.Name, ids(before.Findings), ids(found))

	sound := map[program.Host]string{program.Web: "plain-web", program.Node: "plain-node"}[accepted.Host]
	after := withKnown(b, namedEngine(b, sound), path, properties.Campaign{Seed: 3, Programs: 10, NoCorpus: true}, false)
	fixed.add(len(after.Findings) == 0 && slices.Equal(after.Passed, slices.Sorted(slices.Values(ids(before.Findings)))), "%s fixed: %q", accepted.Name, after.Passed)
}

// BenchmarkAddedFault counts the runs that name a fault which was added to an accepted one, and that call a removed one fixed.
func BenchmarkAddedFault(b *testing.B) {
	random := rand.New(rand.NewPCG(3, 3))
	var caught, fixed score
	for range limited(make([]struct{}, 100)) {
		pair := draw(random, 2)
		regress(b, pair[0], pair[1], &caught, &fixed)
	}
	caught.report(b, "named")
	fixed.report(b, "fixed")
}

// BenchmarkAddedTwin is the same for the near twin of the accepted fault.
func BenchmarkAddedTwin(b *testing.B) {
	var caught, fixed score
	for _, twin := range limited(slices.DeleteFunc(faulty.All(), func(e faulty.Engine) bool { return e.TwinOf == "" })) {
		regress(b, namedEngine(b, twin.TwinOf), twin, &caught, &fixed)
	}
	caught.report(b, "named")
	fixed.report(b, "fixed")
}
