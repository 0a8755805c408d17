package engines_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/engines"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// A sample is a script with the one output that every engine must give.
type sample struct {
	name   string
	script runners.Script
	want   []string
}

func newSample(t *testing.T, name, source, want string) sample {
	t.Helper()
	p, err := program.Parse(name, source)
	if err != nil {
		t.Fatal(err)
	}
	return sample{name, runners.Script{Source: source, Uses: p.Uses(), Setup: p.Setup}, strings.Split(strings.TrimSuffix(want, "\n"), "\n")}
}

// samples reads the files here and among the oracle's cases whose names start with a prefix.
func samples(t *testing.T, prefixes ...string) (list []sample) {
	t.Helper()
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, prefix := range prefixes {
		paths, _ := filepath.Glob(filepath.Join("testdata", prefix+"*.js"))
		cases, _ := filepath.Glob(filepath.Join("../../oracle/testdata/*", prefix+"*.js"))
		for _, path := range append(paths, cases...) {
			list = append(list, newSample(t, filepath.Base(path), read(path), read(strings.TrimSuffix(path, ".js")+".out")))
		}
	}
	return list
}

func run(t *testing.T, runner runners.Runner, list ...sample) []program.Trace {
	t.Helper()
	var scripts []runners.Script
	for _, s := range list {
		scripts = append(scripts, s.script)
	}
	traces, err := runner.Run(t.Context(), scripts)
	if err != nil {
		t.Fatal(err)
	}
	return traces
}

func replay(t *testing.T, runner runners.Runner, s sample) program.Trace {
	t.Helper()
	trace, err := runner.Replay(t.Context(), s.script)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func (s sample) check(t *testing.T, trace program.Trace) {
	t.Helper()
	if trace.End != program.Idle || !slices.Equal(trace.Lines, s.want) {
		t.Errorf("%s:\n got %q, ending %d %s\nwant %q", s.name, trace.Lines, trace.End, trace.Detail, s.want)
	}
}

func checkAll(t *testing.T, runner runners.Runner, list ...sample) {
	t.Helper()
	for i, trace := range run(t, runner, list...) {
		list[i].check(t, trace)
	}
}

func TestEngines(t *testing.T) {
	for _, name := range append(slices.Clone(engines.Names), "node26", "node10") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner := enginetest.Open(t, name)
			has, err := runners.Probe(t.Context(), runner, program.Web.Features()|program.Node.Features())
			if err != nil {
				t.Fatal(err)
			}
			t.Run("probe", func(t *testing.T) { testProbe(t, name, has) })
			t.Run("samples", func(t *testing.T) { testSamples(t, name, runner, has) })
			t.Run("attribution", func(t *testing.T) { testAttribution(t, runner) })
			if restarts := runner.Restarts(); restarts != 0 {
				t.Errorf("%d restarts", restarts)
			}
		})
	}
}

func testProbe(t *testing.T, name string, has program.Features) {
	const everywhere = program.Sync | program.Promises | program.Async | program.Timeouts | program.Generators | program.LongTasks
	const modern = program.Core | program.Language
	expect := map[string]struct{ with, without program.Features }{
		"goja":        {program.Core | program.ForAwait, program.AsyncGenerators | program.Errors | program.Modules},
		"goja-nodejs": {program.Core, program.NextTick | program.Files},
		"chrome":      {program.Web.Features(), program.NextTick},
		"firefox":     {program.Web.Features() &^ (program.Clicks | program.Geolocation), program.Clicks | program.Geolocation},
		"node":        {program.Core, program.Channels | program.Fetch},
		"node26":      {program.Node.Features(), program.Events},
		"node10":      {program.NextTick | program.Files, program.Microtasks | program.Modules | program.TimerPromises},
		"deno":        {program.Node.Features(), program.Storage},
		"bun":         {program.Node.Features(), program.Clicks},
		"quickjs":     {modern &^ (program.Intervals | program.Microtasks | program.FromAsync), program.Intervals},
		"jsc":         {modern &^ (program.Intervals | program.Microtasks), program.Intervals},
	}[name]
	if missing, extra := (everywhere|expect.with)&^has, expect.without&has; missing|extra != 0 {
		t.Errorf("missing %q, and wrongly found %q", missing, extra)
	}
}

// testSamples runs each sample after every other kind has had the realm, on both
// clocks, and replays those that test the harness.
func testSamples(t *testing.T, name string, runner runners.Runner, has program.Features) {
	prefixes, core, adv := []string{"any-"}, []string{"core-01", "core-13", "core-22", "core-34"}, []string{"adv-04", "adv-13"}
	switch name {
	case "goja":
		prefixes = slices.Concat(prefixes, core, []string{"clamp"})
	case "chrome":
		prefixes = slices.Concat(prefixes, core, adv, []string{"web-", "page-", "clamp"})
	case "firefox":
		prefixes = slices.Concat(prefixes, core, adv, []string{"web-", "page-"})
	case "node", "node26":
		prefixes = slices.Concat(prefixes, core, adv, []string{"node-0", "node-1", "process-"})
	}
	list := slices.DeleteFunc(samples(t, prefixes...), func(s sample) bool { return s.script.Uses&^has != 0 })
	var twice []sample
	for _, realClock := range []bool{false, true} {
		for _, s := range slices.Concat(list, list) {
			s.script.RealClock = realClock
			twice = append(twice, s)
		}
	}
	checkAll(t, runner, twice...)
	for _, s := range list {
		if kind, _, _ := strings.Cut(s.name, "-"); kind == "any" || kind == "page" || kind == "process" {
			s.check(t, replay(t, runner, s))
		}
	}
}

// testAttribution gives every script lines of its own, which come late.
func testAttribution(t *testing.T, runner runners.Runner) {
	var list []sample
	for i := range 60 {
		source := fmt.Sprintf("const id = %d; console.log(id); setTimeout(() => setTimeout(console.log, %d, 'late', id), 5);", i, i%20)
		s := newSample(t, fmt.Sprint(i), source, fmt.Sprintf("%d\nlate %[1]d", i))
		s.script.RealClock = i%2 == 0
		list = append(list, s)
	}
	for i, trace := range run(t, runner, list...) {
		list[i].check(t, trace)
		// A timer can be late by any amount, but the stamps must not make it early.
		if len(trace.Stamps) != 2 || trace.Stamps[0] < 0 || trace.Stamps[1]-trace.Stamps[0] < float64(5+i%20-3) {
			t.Errorf("script %d has stamps %v", i, trace.Stamps)
		}
	}
}

func TestUnknownAndMissingEngines(t *testing.T) {
	if _, err := engines.Open(t.Context(), "safari", runners.Options{}); err == nil || !strings.Contains(err.Error(), "choose from goja") {
		t.Errorf("an unknown engine gave %v", err)
	}
	for _, name := range engines.Names[2:] {
		_, err := engines.Open(t.Context(), name, runners.Options{Path: filepath.Join(t.TempDir(), "absent")})
		if !errors.Is(err, runners.ErrNotFound) || !strings.Contains(err.Error(), "install") {
			t.Errorf("a missing %s gave %v", name, err)
		}
	}
}
