package oracle_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"try {\n  new Proxy({}, {});\n} catch (e) {}":  "test.js:2:7: Proxy is not modelled",
		`Promise.resolve().then(() => Math.random())`:  "Math.random is not modelled",
		`(async () => { await 0; typeof WeakRef; })()`: "WeakRef is not modelled",
		`[].toSorted`:                                          "Array.prototype.toSorted is not modelled",
		`console.table([])`:                                    "console.table is not modelled",
		`console.log('%s', 1)`:                                 "placeholder",
		`document.body.innerHTML = ''`:                         "HTMLElement.innerHTML is not modelled",
		`console.log(window)`:                                  "host object",
		`'' + (() => {})`:                                      "Function.prototype.toString is not modelled",
		`try { null.x } catch (e) { e.message }`:               "the message of an error that the engine made",
		`new Error().stack`:                                    "stack is not modelled",
		`setTimeout('code')`:                                   "no function",
		`requestIdleCallback(() => {})`:                        "requestIdleCallback is not modelled",
		`(function (a) { a = 1; return arguments[0] })(0)`:     "sloppy function",
		`[2, 1].sort((a, b) => console.log(a) || a - b)`:       "the engine's own algorithm",
		`console.log(pageYOffset)`:                             "pageYOffset is not modelled",
		`console.log(window.onresize)`:                         "onresize is not modelled",
		`process.nextTick(() => alert(1))`:                     "alert is not modelled",
		`[].values().join`:                                     "Iterator.prototype.join is not modelled",
		`const seen = []; [2, 1].sort((a, b) => seen.push(a))`: "the engine's own algorithm",
		`[2, 1].sort((a, b) => setTimeout(() => a))`:           "the engine's own algorithm",
		`require('http')`:                                      "the module http is not modelled",
		`process.nextTick(() => setTimeout(() => {}).unref())`: "Timeout.unref is not modelled",

		`console.log({ __proto__: Error.prototype, get name() { console.log(1); } })`: "printing from a getter",

		`(function f() { f(); })()`:             "calls nested deeper than the limit",
		`(async function f() { await f(); })()`: "calls nested deeper than the limit",
		`const a = []; a[0] = a; '' + a`:        "nested deeper than the limit",
	} {
		p := parse(t, source)
		if _, err := oracle.Predict(p, p.Host()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestARunLeavesNothingBehind(t *testing.T) {
	before := runtime.NumGoroutine()
	messy := parse(t, `Promise.prototype.then = null; Object.prototype.x = 1; delete Array.prototype.push; globalThis.y = 1;
		(function* () { try { yield; } finally { console.log('never'); } })().next();
		(async () => { await new Promise(() => {}); })(); Proxy`)
	clean := parse(t, `console.log(typeof Promise.prototype.then, {}.x, typeof [].push, typeof y)`)
	for range 20 {
		if got, err := oracle.Predict(messy, program.Web); err == nil || len(got.Lines) > 0 {
			t.Fatal(got.Lines, err)
		}
		if got, err := oracle.Predict(clean, program.Web); err != nil || got.Lines[0] != "function undefined function undefined" {
			t.Fatal(got.Lines, err)
		}
	}
	for range 100 { // goroutines of earlier tests may still be ending
		if runtime.NumGoroutine() <= before {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("%d goroutines, from %d", runtime.NumGoroutine(), before)
}

// FuzzPredict looks for a panic in the parser's lowering or in the oracle.
func FuzzPredict(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.js")
	for _, path := range paths {
		f.Add(read(f, path))
	}
	for _, snippet := range snippets(f) {
		f.Add(string(snippet.Data))
	}
	f.Fuzz(func(t *testing.T, source string) {
		p, _, err := program.Read("fuzz.js", strings.NewReader(source))
		// The empty prediction allows little work, which keeps endless programs out.
		if err != nil || !new(oracle.Prediction).Resembles(p, p.Host()) {
			return
		}
		predicted, err := oracle.Predict(p, p.Host())
		if err != nil {
			t.Fatal(err)
		}
		if j, _ := oracle.Judge(p, p.Host(), program.Trace{Lines: predicted.Lines}, 0); j.Verdict == oracle.Violates {
			t.Fatalf("the prediction is illegal: %+v", j.Violation)
		}
	})
}
