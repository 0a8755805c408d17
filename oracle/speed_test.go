package oracle_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// benchmarkJudge judges the predicted output of each program in turn.
func benchmarkJudge(b *testing.B, programs ...*program.Program) {
	host, traces := programs[0].Host(), make([]program.Trace, len(programs))
	for i, p := range programs {
		predicted, err := oracle.Predict(p, host)
		if traces[i].Lines = predicted.Lines; err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for n := 0; b.Loop(); n++ {
		i := n % len(programs)
		if j, err := oracle.Judge(programs[i], host, traces[i], 0); j.Verdict != oracle.Conforms {
			b.Fatal(j.Verdict, err)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "programs/s")
}

var seed = flag.Uint64("seed", 1, "the campaign whose programs BenchmarkJudge judges")

func BenchmarkJudge(b *testing.B) {
	programs := make([]*program.Program, 1000)
	for i := range programs {
		programs[i] = gen.Nth(*seed, i, program.Web, program.Core)
	}
	benchmarkJudge(b, programs...)
}

// BenchmarkGrowth shows how the time to judge grows with a program.
func BenchmarkGrowth(b *testing.B) {
	for _, n := range []int{1, 10, 100} {
		b.Run(fmt.Sprint("size/", n), func(b *testing.B) {
			var programs []*program.Program
			for campaign := range uint64(20) {
				var source strings.Builder
				for i := range n { // each part prints under labels of its own
					part := gen.Nth(campaign, i, program.Web, program.Core).String()
					fmt.Fprintf(&source, "(() => {\n%s})();\n", strings.ReplaceAll(part, "log('", fmt.Sprintf("log('%d", i)))
				}
				programs = append(programs, parse(b, source.String()))
			}
			benchmarkJudge(b, programs...)
		})
	}
	for _, kind := range []struct{ name, each string }{
		{"timers", `setTimeout(() => console.log('timer', i), i * 7 % 50)`},
		{"distinct-timers", `setTimeout(() => console.log('timer', i), i)`},
		{"node-timers", `process.nextTick(setTimeout, () => console.log('timer', i), i * 7 % 50)`},
		{"silent-timers", `setTimeout(() => { count++; if (i % 100 === 0) console.log('timer', i); }, i * 7 % 50)`},
	} {
		for _, n := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprint(kind.name, "/", n), func(b *testing.B) {
				benchmarkJudge(b, parse(b, fmt.Sprintf("let count = 0; for (let i = 0; i < %d; i++) %s", n, kind.each)))
			})
		}
	}
}
