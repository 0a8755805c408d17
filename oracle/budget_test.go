package oracle_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func TestNeverEndsIsProved(t *testing.T) {
	for source, want := range map[string]string{
		`while (true) console.log(1)`:                                          "a loop in which nothing changes",
		`const s = 'a'.repeat(1e6), t = 'a'.repeat(1e6); for (;;) s === t`:     "a loop in which nothing changes",
		`let done = false; setTimeout(() => { done = true; }); while (!done);`: "a loop in which nothing changes",
		`setInterval(() => console.log(1), 1e6)`:                               "an interval that is never cleared",
		`(function f() { console.log(1); setTimeout(f); })()`:                  "an endless chain of tasks",
		`(function f() { setImmediate(f); })()`:                                "an endless chain of tasks",
		`(function f() { console.log(1); queueMicrotask(f); })()`:              "an endless chain of microtasks",
		`(function f() { Promise.resolve().then(f); })()`:                      "an endless chain of microtasks",
		`(function f() { process.nextTick(f); })()`:                            "an endless chain of microtasks",
	} {
		p := parse(t, source)
		_, err := oracle.Predict(p, p.Host())
		if !oracle.IsEndless(err) || !strings.Contains(err.Error(), "never ends: "+want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestAnotherClockOrOrderMayEndAProgram(t *testing.T) {
	for source, want := range map[string]string{
		`let stop; setTimeout(() => { stop = true; }, 5); setTimeout(() => { while (!stop); })`: "in this order",
		`const t = Date.now(); if (Date.now() - t < 5) for (;;);`:                               "branches on the clock",
	} {
		_, err := oracle.Predict(parse(t, source), program.Web)
		if !oracle.IsUnfinished(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

// Each of these changes something that is easy to overlook, for longer than it takes to prove that nothing does.
func TestLongRunsEnd(t *testing.T) {
	for _, source := range []string{
		`let sum = 0; for (let i = 0; i < 1e7; i++) sum += i`,
		`const it = Array(2e4).keys(); while (!it.next().done);`,
		`const it = (function* () { for (const x of Array(2e4)) yield; })(); while (!it.next().done);`,
		`const a = Array(2e4).fill(1); while (a.pop());`,
		`const first = setTimeout(() => {}); while (setTimeout(() => {}) < first + 5000);`,
		`const end = Date.now() + 1e5; while (Date.now() < end);`,
		`(function f(n) { if (n) setTimeout(f, 0, n - 1); })(5000)`,
		`(function f(n) { if (n) Promise.resolve(n - 1).then(f); })(5000)`,
		`(function f() { if (arguments[0]) process.nextTick(f, arguments[0] - 1); })(5000)`,
		`const f = () => {}; let p = Promise.resolve(); for (let i = 0; i < 5000; i++) p = p.then(f)`,
		`const f = () => {}; for (let i = 0; i < 5000; i++) setTimeout(f)`,
		`const id = setInterval(() => { 1; }, 5); setTimeout(() => clearInterval(id), 5e4)`,
		`let go = true; setTimeout(() => { go = false; }, 2e4); (function f() { if (go) setTimeout(f); })()`,
	} {
		p := parse(t, source+"\nconsole.log('done')")
		got, err := oracle.Predict(p, p.Host())
		if err != nil || !slices.Equal(got.Lines, []string{"done"}) {
			t.Errorf("%s: got %q, %v", source, got.Lines, err)
		}
	}
}

func TestTooLongIsNotEndless(t *testing.T) {
	for source, want := range map[string]string{
		`let s = 'x'; for (;;) s += s`: "data that keeps growing",
		`new Array(2 ** 31)`:           "data that keeps growing",
		`'x'.repeat(2 ** 40)`:          "data that keeps growing",
		`const s = 'x'.repeat(1e7), a = []; for (;;) a.push(Symbol(s))`:   "data that keeps growing",
		`for (;;) (async () => await new Promise(() => {}))()`:            "a loop",
		`for (let i = 0; i < 2e5; i++) console.log(i)`:                    "100000 lines, in a loop",
		`let n = 0; setInterval(() => console.log(n++))`:                  "an interval that has not been cleared",
		`(function f(n) { console.log(n); setTimeout(f, 0, n + 1); })(0)`: "a chain of tasks",
		`(async () => { for (;;) console.log(await 1); })()`:              "a chain of microtasks",
		`for (let i = 4e4; i > 0; i--) setTimeout(() => {}, i)`:           "a choice among",
	} {
		_, err := oracle.Predict(parse(t, source), program.Web)
		if !oracle.IsUnfinished(err) || oracle.IsEndless(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestARoundOfALoopKeepsItsVariables(t *testing.T) {
	p := parse(t, `const fs = [];
		for (let i = 0, first = () => i; i < 5; i++) if (i % 2) fs.push(() => i, first);
		console.log(fs.map(f => f()).join())`)
	got, err := oracle.Predict(p, program.Web)
	if err != nil || !slices.Equal(got.Lines, []string{"1,0,3,0"}) {
		t.Errorf("got %q, %v", got.Lines, err)
	}
}

// In the orders in which the interval keeps going first, each run is longer than the last.
func TestOneBudgetBoundsASearchWithoutEnd(t *testing.T) {
	p := parse(t, `let n = 0; setTimeout(() => clearInterval(id), 5); const id = setInterval(() => { n++; })`)
	j, err := oracle.Judge(p, program.Web, program.Trace{Lines: []string{"a"}}, program.AllDeviations)
	if err != nil || j.Verdict != oracle.Undecided {
		t.Errorf("judged %+v, %v", j, err)
	}
}

func TestThousandsOfTimersThatMayAllComeNextAreJudged(t *testing.T) {
	p := parse(t, `for (let i = 0; i < 4000; i++) setTimeout(() => console.log('t', i), 4000 - i)`)
	var trace program.Trace
	for i := range 4000 {
		trace.Lines = append(trace.Lines, fmt.Sprint("t ", 3999-i))
	}
	j, err := oracle.Judge(p, program.Web, trace, 0)
	if err != nil || j.Verdict != oracle.Conforms {
		t.Errorf("judged %+v, %v", j, err)
	}
}

func TestACancelledContextStopsTheOracle(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := parse(t, `for (let i = 0; i < 1e6; i++) i; console.log('a')`)
	got, err := oracle.PredictContext(ctx, p, program.Web)
	if !errors.Is(err, context.Canceled) || len(got.Lines) > 0 {
		t.Errorf("predicted %q, %v", got.Lines, err)
	}
	j, err := oracle.JudgeContext(ctx, p, program.Web, program.Trace{Lines: []string{"a"}}, 0)
	if !errors.Is(err, context.Canceled) || j.Verdict != oracle.Undecided {
		t.Errorf("judged %+v, %v", j, err)
	}
}

func TestAVariantHasToEndInOtherOrdersToo(t *testing.T) {
	const start = `let id; setTimeout(() => clearInterval(id), 9);`
	original, err := oracle.Predict(parse(t, start+`id = setInterval(() => console.log(1), 5)`), program.Web)
	if err != nil {
		t.Fatal(err)
	}
	for rest, want := range map[string]bool{
		`id = setInterval(() => {}, 5)`:                                    true,
		`setInterval(() => {}, 5)`:                                         false,
		`setTimeout(() => { id = setInterval(() => console.log(1), 5); })`: false,
		`const t = Date.now(); while (Date.now() - t > 5);`:                false,
	} {
		if got := original.Resembles(parse(t, start+rest), program.Web); got != want {
			t.Errorf("%s: got %v", rest, got)
		}
	}
}

func TestAHangIsNoFaultIfALegalOrderNeverEnds(t *testing.T) {
	for source, want := range map[string]oracle.Verdict{
		`setTimeout(() => {}, 5); setTimeout(() => {})`:                                         oracle.Violates,
		`let ready; setTimeout(() => { while (!ready); }, 5); setTimeout(() => { ready = 1; })`: oracle.Undecided,
		`const t = Date.now(); while (Date.now() - t > 5);`:                                     oracle.Undecided,
	} {
		j, err := oracle.Judge(parse(t, source), program.Web, program.Trace{End: program.Hung}, 0)
		if err != nil || j.Verdict != want {
			t.Errorf("%s: judged %+v, %v", source, j, err)
		}
	}
}
