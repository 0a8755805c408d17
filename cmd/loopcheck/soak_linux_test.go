package main

import (
	"context"
	"flag"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

var soak = flag.Duration("soak", 0, "how long TestSoak runs")

// TestSoak runs campaigns on three engines at once, and watches what they hold on to.
func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("needs -soak, as in: go test ./cmd/loopcheck -run Soak -v -timeout 0 -soak 20m")
	}
	const oursMB, allMB = 300, 1500
	tuneCollector()
	temp, goroutines := enginetest.TempDir(t), runtime.NumGoroutine()
	t.Setenv("TMPDIR", temp)
	t.Run("campaigns", func(t *testing.T) {
		var campaigns sync.WaitGroup
		defer campaigns.Wait()
		seed := uint64(time.Now().Unix())
		for _, name := range []string{"goja", "chrome", "node"} {
			runner := enginetest.Open(t, name)
			campaigns.Go(func() {
				got, err := properties.Campaign{Seed: seed, Duration: *soak}.Run(t.Context(), runner)
				t.Logf("%s, seed %d: %+v, %d restarts", name, seed, got.Counts, got.Restarts)
				expectNoAlarm(t, got, err)
			})
		}
		const parts = 10
		start := time.Now()
		for part := range time.Duration(parts) {
			ours, all := 0, 0
			for ; time.Since(start) < *soak*(part+1)/parts; time.Sleep(2 * time.Second) {
				own := enginetest.ProcNumber(os.Getpid(), "smaps_rollup", "Rss")
				sum := own
				for _, id := range enginetest.Started("") {
					sum += enginetest.ProcNumber(id, "smaps_rollup", "Pss") // shared pages count once
				}
				ours, all = max(ours, own>>10), max(all, sum>>10)
			}
			if t.Logf("part %d: at most %d MB, and %d MB with the engines", part+1, ours, all); ours > oursMB || all > allMB {
				t.Errorf("over %d MB or %d MB", oursMB, allMB)
			}
		}
	})
	time.Sleep(time.Second) // for what was told to stop
	if files, _ := os.ReadDir(temp); len(files)+len(enginetest.Started("")) > 0 || runtime.NumGoroutine() > goroutines {
		t.Errorf("left: %v, the processes %v, and %d goroutines from %d", files, enginetest.Started(""), runtime.NumGoroutine(), goroutines)
		_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 2)
	}
}

func expectNoAlarm(t *testing.T, got result.Engine, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
	for _, f := range got.Findings {
		if got.Name == "node" && breaksImmediates(f) {
			t.Logf("a true fault: %s", text.Finding(got, f))
		} else {
			t.Error(text.Finding(got, f))
		}
	}
}

// breaksImmediates tells Node's fault in docs/findings.md, by the TypeError that a plain
// script gets from Node's own code. A long campaign can meet it.
func breaksImmediates(f result.Finding) bool {
	typeError := func(line string) bool { return strings.HasSuffix(line, "TypeError") }
	return f.Standalone && strings.Contains(f.Source, "clearImmediate") &&
		slices.ContainsFunc(f.Observed, typeError) && !slices.ContainsFunc(f.Expected, typeError)
}

// An ambushed runner calls strike soon after it has begun a batch of programs, which is larger than the probes'.
type ambushed struct {
	runners.Runner
	strike func()
}

func (a ambushed) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	if len(batch) > 50 {
		defer time.AfterFunc(10*time.Millisecond, a.strike).Stop()
	}
	return a.Runner.Run(ctx, batch)
}

// The test is not parallel, so all that this process has started is the one engine's.
func TestACampaignOutlivesItsEngine(t *testing.T) {
	for _, c := range []struct{ engine, victim string }{{"chrome", "--user-data-dir"}, {"chrome", "--type=renderer"}, {"node", ".cjs"}} {
		t.Run(c.engine+c.victim, func(t *testing.T) {
			const programs = 600
			runner := enginetest.OpenWith(t, c.engine, runners.Options{Jobs: 2})
			// A kill that hits nothing at work costs no restart, and is tried again.
			for try := 0; runner.Restarts() == 0; try++ {
				kill := func() {
					if victims := enginetest.Started(c.victim); len(victims) > 0 {
						_ = syscall.Kill(victims[(len(victims)-1+try)%len(victims)], syscall.SIGKILL)
					}
				}
				campaign := properties.Campaign{Seed: 1, Start: 1, Programs: programs, Features: program.Core, NoCorpus: true}
				got, err := campaign.Run(t.Context(), ambushed{runner, sync.OnceFunc(kill)})
				if expectNoAlarm(t, got, err); got.Programs != programs || try == 30 {
					t.Fatalf("try %d: %+v", try, got.Counts)
				}
			}
		})
	}
}
