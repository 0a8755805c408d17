package reports

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

// nightly writes the shards of a last night, and a history of those before it. On that
// night one engine's fault is fixed, and another has a new version with a new fault.
func nightly(t testing.TB, count, nights int) (results, past string) {
	t.Helper()
	results, past = t.TempDir(), t.TempDir()
	run := func(night int, engines ...result.Engine) result.Run {
		return result.Run{Format: result.Format, Seed: uint64(night), Started: time.Unix(0, 0).AddDate(57, 0, night), Engines: engines}
	}
	for n := 1; n < nights; n++ {
		night := history.Night{Run: run(n, faultyEngine("first", "1", 5), faultyEngine("second", "1", 0))}
		for shard := range count {
			night.Runs = append(night.Runs, fmt.Sprintf("%06x%06x", n, shard))
		}
		if err := result.Save(filepath.Join(past, fmt.Sprint(shards.NightPrefix, n, ".json")), night); err != nil {
			t.Fatal(err)
		}
	}
	last := run(nights, faultyEngine("first", "1", 4), faultyEngine("second", "2", 1))
	last.Engines[0].Passed = []string{"job-order/fault-4"}
	for i := range count {
		last.Shard = result.Shard{Index: i + 1, Count: count}
		if err := shards.Write(results, last); err != nil {
			t.Fatal(err)
		}
	}
	return results, past
}

func faultyEngine(name, version string, faults int) result.Engine {
	counts := result.Counts{Programs: 100_000, Conforming: 100_000 - faults, Violating: faults}
	e := result.Engine{Name: name, Version: version, Host: program.Web, Seconds: 60, Features: program.Web.Features(), Counts: counts,
		ByFeature: map[program.Features]result.Counts{}, Deviations: map[program.Deviations]int{program.NoClamp: 7}}
	for feature := range e.Features.Each() {
		e.ByFeature[feature] = counts
	}
	e.Coverage.Met = make([]result.Row, 120)
	for i := range e.Coverage.Met {
		e.Coverage.Steps = append(e.Coverage.Steps, fmt.Sprint("step-", i))
		e.Coverage.Met[i].SetBytes(bytes.Repeat([]byte{0xff}, 15))
	}
	for i := range faults {
		operation := fmt.Sprint("fault-", i)
		e.Findings = append(e.Findings, result.Finding{Rule: "job-order", Operation: operation, Feature: program.Microtasks, Steps: []string{operation},
			Source:   "queueMicrotask(() => console.log('a'));\nPromise.resolve().then(() => console.log('b'));\n",
			Observed: []string{"b", "a"}, Expected: []string{"a", "b"}, Programs: 1, Repeats: 20, Tries: 20, Standalone: true})
	}
	return e
}

func reportOn(t testing.TB, results, past string) Report {
	t.Helper()
	files, gaps := shards.Read([]string{results})
	h, err := history.Read(past)
	if err != nil || gaps != nil {
		t.Fatal(err, gaps)
	}
	merged, comparison, err := h.Add(files)
	if err != nil {
		t.Fatal(err)
	}
	return Report{merged, &comparison}
}

func BenchmarkReportOn256ShardsAnd365Nights(b *testing.B) {
	results, past := nightly(b, 256, 366)
	out := b.TempDir()
	for b.Loop() {
		r := reportOn(b, results, past)
		if err := r.Write(out); err != nil {
			b.Fatal(err)
		}
		if err := r.Terminal(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
