package engines_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// kinds has one engine for each way of running a batch.
var kinds = []string{"goja", "goja-nodejs", "chrome", "node", "quickjs"}

func eachKind(t *testing.T, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// fakeClock also breaks what a careless harness would rely on.
const fakeClock = `{
  const timers = [];
  let now = 0;
  globalThis.performance = { now: () => now };
  globalThis.setTimeout = (callback, delay) => timers.push({ callback, due: now + delay });
  globalThis.loopcheckDrain = () => {
    const timer = timers.shift();
    if (timer) now = Math.max(now, timer.due), timer.callback();
    return timer;
  };
  globalThis.setImmediate = globalThis.MessageChannel = JSON.stringify = undefined;
}`

func TestPreludeAndTransform(t *testing.T) {
	eachKind(t, func(t *testing.T, name string) {
		starts := filepath.Join(t.TempDir(), "starts")
		// The harness says "line" and "begin", and would not survive this.
		transform := "echo >>'" + starts + "'; sed 's/line/changed/; s/begin/changed/'"
		runner := enginetest.OpenWith(t, name, runners.Options{Prelude: fakeClock, Transform: transform})
		slow := newSample(t, "slow", "setTimeout(() => console.log('line'), 3600000);", "changed")
		patching := slow
		patching.script.Uses |= program.Patches

		if err := os.Remove(starts); err != nil {
			t.Fatal(err)
		}
		traces := run(t, runner, slow, slow, patching)
		if log, _ := os.ReadFile(starts); len(log) != 1 {
			t.Errorf("the transformer started %d times for one batch", len(log))
		}
		for _, trace := range append(traces, replay(t, runner, slow)) {
			slow.check(t, trace)
			if len(trace.Stamps) != 1 || trace.Stamps[0] != 3600000 {
				t.Errorf("stamps %v are not from the fake clock", trace.Stamps)
			}
		}
	})
}

func TestBrokenPreludeAndTransform(t *testing.T) {
	eachKind(t, func(t *testing.T, name string) {
		for _, options := range []runners.Options{
			{Prelude: "throw new Error('own ' + 'words');"},
			{Transform: "printf 'own %s' words >&2; exit 3"},
		} {
			if _, err := enginetest.Try(t, name, options); err == nil || !strings.Contains(err.Error(), "own words") {
				t.Errorf("%+v gave %v", options, err)
			}
		}
	})
}

func TestFaultsArePinned(t *testing.T) {
	eachKind(t, func(t *testing.T, name string) {
		runner := enginetest.Open(t, name)
		good := newSample(t, "good", "setTimeout(() => console.log('good'), 1);", "good")
		flood := newSample(t, "flood", "for (;;) console.log('again');", "")
		traces := run(t, runner, good, flood, good, sample{script: runners.Script{Source: "console.log('unparsed') ?"}}, good)
		for _, i := range []int{0, 2, 4} {
			good.check(t, traces[i])
		}
		if traces[1].End != program.Flooded {
			t.Errorf("a flood ended as %d: %s", traces[1].End, traces[1].Detail)
		}
		if len(traces[3].Lines) != 0 {
			t.Errorf("a syntax error printed %q", traces[3].Lines)
		}
		if restarts := runner.Restarts(); restarts != 0 {
			t.Errorf("%d restarts", restarts)
		}
	})
}

func TestHasteEndsAFloodSooner(t *testing.T) {
	runner := enginetest.Open(t, "node")
	long := newSample(t, "long", "for (let i = 0; i < 20000; i++) console.log(i);", "")
	for hasty, want := range map[bool]program.Ending{false: program.Idle, true: program.Flooded} {
		if long.script.Hasty = hasty; run(t, runner, long)[0].End != want {
			t.Errorf("with Hasty %t it did not end as %d", hasty, want)
		}
	}
}

func TestWhatAPreludeReplacedIsNamed(t *testing.T) {
	const prelude = `{
  const { then } = Promise.prototype, later = setTimeout;
  Promise.prototype.then = function (a, b) { return then.call(this, a, b); };
  delete Promise.prototype.finally;
  globalThis.setTimeout = (callback, delay) => later(callback, delay);
  globalThis.added = 1;
  globalThis.loopcheckDrain = () => false;
}`
	eachKind(t, func(t *testing.T, name string) {
		info := enginetest.OpenWith(t, name, runners.Options{Prelude: prelude}).Info()
		if want := []string{"Promise.prototype.finally", "Promise.prototype.then", "added", "setTimeout"}; !slices.Equal(info.Replaced, want) {
			t.Errorf("replaced %q, want %q", info.Replaced, want)
		}
		if slices.ContainsFunc(info.Supplied, func(s runners.Supply) bool { return s.Feature == program.Timeouts }) {
			t.Errorf("the prelude's setTimeout counts as the harness's: %v", info.Supplied)
		}
	})
}

func TestWhatTheHarnessSuppliesIsNamed(t *testing.T) {
	for name, want := range map[string]runners.Supply{
		"goja-nodejs": {Feature: program.Microtasks},
		"quickjs":     {Feature: program.Timeouts, Part: "clearing"},
	} {
		if info := enginetest.Open(t, name).Info(); !slices.Contains(info.Supplied, want) || len(info.Replaced) > 0 {
			t.Errorf("%s has %v supplied and %q replaced", name, info.Supplied, info.Replaced)
		}
	}
}
