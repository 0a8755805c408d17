package properties_test

import (
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// lateShortTimers only lets a longer timer pass an earlier one of 1 ms.
const lateShortTimers = `for (const name of ['setTimeout', 'setInterval']) {
  const start = globalThis[name];
  globalThis[name] = (callback, delay, ...args) => start(callback, delay >= 2 && delay < 2 ** 31 ? delay : 30, ...args);
}`

// lateImmediates only lets a timer pass an immediate that a timer's own callback has set.
const lateImmediates = `const { setTimeout: timeout, setImmediate: immediate, clearImmediate: clear } = globalThis;
let inTimer = false, held = null;
globalThis.setTimeout = (callback, delay, ...args) => timeout(function () {
  inTimer = true;
  try { callback.apply(this, args); } finally { inTimer = false; }
}, delay);
globalThis.setImmediate = (callback, ...args) => {
  const handle = { run: () => callback(...args) };
  if (inTimer && !held) {
    held = [];
    timeout(() => { for (const each of held) each.real = immediate(() => each.run?.()); held = null; }, 3);
  }
  if (held) held.push(handle);
  else handle.real = immediate(handle.run);
  return handle;
};
globalThis.clearImmediate = (handle) => { if (handle) { handle.run = null; clear(handle.real); } };`

func campaignOnNode(t *testing.T, prelude string, features program.Features, programs int) result.Engine {
	t.Helper()
	runner := enginetest.OpenWith(t, "node", runners.Options{Prelude: prelude})
	got, err := properties.Campaign{Seed: 1, Start: 1, Programs: programs, Features: features, NoCorpus: true}.Run(t.Context(), runner)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestSharingAProcessCausesNoFault(t *testing.T) {
	got := campaignOnNode(t, "", program.Core|program.Immediates, 1000)
	if got.Undecided > 0 || len(got.Findings) > 0 {
		t.Errorf("%d programs are undecided, and the findings are %+v", got.Undecided, got.Findings)
	}
}

func TestSharingAProcessHidesNoFault(t *testing.T) {
	const programs = 60
	for rule, c := range map[oracle.Rule]struct {
		prelude  string
		features program.Features
	}{
		oracle.TimerOrder: {lateShortTimers, program.Core},
		oracle.PhaseOrder: {lateImmediates, program.Sync | program.Timeouts | program.Immediates},
	} {
		t.Run(string(rule), func(t *testing.T) {
			got := campaignOnNode(t, c.prelude, c.features, programs)
			caught := slices.ContainsFunc(got.Findings, func(f result.Finding) bool { return f.Rule == string(rule) })
			// About one program in five shows each fault. Were sharing an excuse, one in fifty would, by its side effects.
			if !caught || got.Violating < programs/10 {
				t.Errorf("%d programs violate, and the findings are %+v", got.Violating, got.Findings)
			}
		})
	}
}
