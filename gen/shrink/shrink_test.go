package shrink_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/gen/shrink"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func each(keeps func(shrink.Candidate) bool) shrink.Test {
	return func(candidates []shrink.Candidate) (passed []bool) {
		for _, c := range candidates {
			passed = append(passed, keeps(c))
		}
		return passed
	}
}

// taking keeps the programs that take the named step of the oracle.
func taking(original *program.Program, name string) func(shrink.Candidate) bool {
	sound, _ := oracle.Predict(original, program.Web)
	return func(c shrink.Candidate) bool {
		if !sound.Resembles(c.Program, program.Web) {
			return false
		}
		predicted, _ := oracle.Predict(c.Program, program.Web)
		return slices.ContainsFunc(slices.Collect(predicted.Ops.Each()), func(op oracle.Op) bool { return op.String() == name })
	}
}

func TestExactResults(t *testing.T) {
	for _, c := range []struct{ step, source, want string }{
		{"finally", `const p1 = Promise.resolve(3); setTimeout(() => { try { p1.then(v => v).finally(() => console.log('x')); } catch (e) {} }, 20)`,
			"Promise.resolve().finally();"},
		{"await-promise", `async function task7(v) { console.log('k'); for (let i = 0; i < 3; i++) await new Promise(r => setTimeout(r, 5)); } task7(1)`,
			"(async () => await Promise.resolve())();"},
		{"clamp", `const step4 = n => { console.log('q', n); if (n < 20) setTimeout(() => step4(n + 1), 2); }; step4(1)`,
			"const step = n => {\n  if (n < 7) setTimeout(() => step(n + 1));\n};\nstep(0);"},
	} {
		p, err := program.Parse("", c.source)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(shrink.Reduce(t.Context(), p, 4, each(taking(p, c.step))).String()); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.step, got, c.want)
		}
	}
}

func TestResultsAreFixedPoints(t *testing.T) {
	for i := range 25 {
		p := gen.Nth(1, i, program.Web, program.Core|program.Language)
		before, seen := p.String(), map[string]bool{}
		predicted, _ := oracle.Predict(p, program.Web)
		keeps := taking(p, slices.Max(slices.Collect(predicted.Ops.Each())).String())
		small := shrink.Reduce(t.Context(), p, 8, each(func(c shrink.Candidate) bool {
			if seen[c.Source] {
				t.Errorf("tried twice:\n%s", c.Source)
			}
			seen[c.Source] = true
			return keeps(c)
		}))
		again := shrink.Reduce(t.Context(), small, 1, each(keeps))
		if !keeps(shrink.Candidate{Program: small}) || p.String() != before || again.String() != small.String() {
			t.Errorf("program %d shrinks to\n%v\nand then to\n%v", i, small, again)
		}
	}
}

func TestAnEndedContextStopsIt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := gen.Nth(1, 0, program.Web, program.Core)
	if got := shrink.Reduce(ctx, p, 8, each(func(shrink.Candidate) bool { return true })); got.String() != p.String() {
		t.Errorf("shrunk to\n%v", got)
	}
}

// BenchmarkReduce has a test that costs next to nothing, so it measures the shrinker alone.
func BenchmarkReduce(b *testing.B) {
	const count = 20
	for i := 0; b.Loop(); i++ {
		p := gen.Nth(1, i%count, program.Web, program.Web.Features())
		shrink.Reduce(b.Context(), p, 32, each(func(c shrink.Candidate) bool {
			return strings.Contains(c.Source, "'c'") && strings.Contains(c.Source, "'f'")
		}))
	}
}
