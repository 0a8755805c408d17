package engines_test

import (
	"slices"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/engines"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/process"
)

// lastWords uses the timers and the formatter, and prints printed.
const (
	lastWords = "clearTimeout(setTimeout(() => {}, 1)); setTimeout(() => console.log('end', [1, { a: -0 }]), 1);"
	printed   = "end [ 1, { a: -0 } ]"
)

// spy replaces every method of the language's builtins by one that notes the call. It
// spares pop, which Node's own timers call.
const spy = `const { apply, ownKeys, getOwnPropertyDescriptor } = Reflect, later = setTimeout, cancel = clearTimeout;
let called = '';
const classes = [Array, Object, Function, Map, Set, String, Promise];
const owners = [Math, JSON, Reflect, Object.getPrototypeOf([].values()), ...classes, ...classes.map((each) => each.prototype)];
const keys = owners.map((owner) => ownKeys(owner));
for (let i = 0; i < owners.length; i++) for (let j = 0; j < keys[i].length; j++) {
  const key = keys[i][j], original = getOwnPropertyDescriptor(owners[i], key).value;
  if (typeof original !== 'function' || key === 'constructor' || key === 'prototype' || key === 'pop') continue;
  owners[i][key] = function () { called += typeof key === 'string' ? ' ' + key : ' symbol'; return apply(original, this, arguments); };
}
console.log([1, { a: 2 }]);
cancel(later(() => {}, 1));
later(() => later(() => console.log('called:' + called), 1), 1);`

func alone(name, source string, want ...string) sample {
	return sample{name, runners.Script{Source: source, Alone: true}, want}
}

func eachEngine(t *testing.T, test func(t *testing.T, name string, runner runners.Runner)) {
	for _, name := range append(slices.Clone(engines.Names), "node26", "node10") {
		t.Run(name, func(t *testing.T) { test(t, name, enginetest.Open(t, name)) })
	}
	t.Run("exec", func(t *testing.T) { test(t, "exec", execNode(t, "node {}", program.Web)) })
}

func execNode(t *testing.T, line string, host program.Host) runners.Runner {
	t.Helper()
	enginetest.Open(t, "node")
	runner, err := process.Exec(t.Context(), line, host, runners.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = runner.Close() })
	return runner
}

func TestAProgramCannotReachTheHarness(t *testing.T) {
	eachEngine(t, func(t *testing.T, name string, runner runners.Runner) {
		list := []sample{
			alone("classes", "class Promise {} class Map {} const JSON = 1, Reflect = 2; let Object, globalThis, Function;"+lastWords, printed),
			alone("strict", "'use strict'; const globalThis = 1, Math = 2; class Error {}"+lastWords, printed),
			alone("functions", "function Map() {} function Promise() {} function print() {} function alert() { return 'own'; } console.log(alert());"+lastWords, "own", printed),
			alone("polyfill", "Promise = function () { this.a = 1; }; console.log(new Promise());", "{ a: 1 }"),
			alone("inherited", "const p = Object.prototype; p.done = p.relay = p.clicks = p.enter = 'x';"+lastWords, printed),
			alone("alias", "const p = Promise.prototype; p.left = left = 1;"+lastWords, printed),
			alone("witness", "console.log(typeof Promise.prototype.left, typeof left);", "undefined undefined"),
		}
		// The timers of Node 10 call more builtins, and so does the console that a command prints with.
		if name != "node10" && name != "exec" {
			list = append(list, alone("spy", spy, "[ 1, { a: 2 } ]", "called:"))
		}
		checkAll(t, runner, list...)
	})
}

func TestAPageRunsAFileAsAPlainScript(t *testing.T) {
	for _, name := range []string{"chrome", "firefox"} {
		t.Run(name, func(t *testing.T) {
			checkAll(t, enginetest.Open(t, name),
				alone("globals", "var v = 1; window.console.log(window.v, setTimeout.name, fetch.length);", "1 setTimeout 1"),
				newSample(t, "loading", `addEventListener('load', () => setTimeout(() => console.log('load'), 5));
document.addEventListener('DOMContentLoaded', () => console.log('ready'));
console.log('script');`, "script\nready\nload"),
				alone("sources", `Array.prototype.push = Array.prototype.shift = Array.prototype[Symbol.iterator] = Map.prototype.get = Set.prototype.add = () => console.log('patch');
const channel = new MessageChannel();
channel.port1.onmessage = () => requestAnimationFrame(() => fetch('/').then((answer) => answer.text()).then(() => postMessage(1, '*')));
onmessage = () => console.log('end');
channel.port2.postMessage(1);`, "end"))
		})
	}
}

func TestChromeRunsALongWaitOnVirtualTime(t *testing.T) {
	checkAll(t, enginetest.Open(t, "chrome"), alone("day", "AbortSignal.timeout(86400000).onabort = () => console.log('late');", "late"))
}

func TestAnExceptionReachesTheEngine(t *testing.T) {
	const source = "process.on('uncaughtException', (error) => console.log(error)); setTimeout(() => console.log('timer'), 1); throw 'thrown';"
	for _, host := range []program.Host{program.Web, program.Node} {
		traces := run(t, execNode(t, "node {}", host), alone("heard", source), alone("fatal", "console.log('last'); throw 1;"))
		enginetest.Expect(t, traces[0], program.Idle, "thrown", "timer")
		enginetest.Expect(t, traces[1], program.Idle, "last")
		if traces[0].Status != 0 || traces[1].Status != 1 {
			t.Errorf("on %s the statuses are %d and %d", host, traces[0].Status, traces[1].Status)
		}
	}
}

func TestTheTimerModulesWorkWhenWatched(t *testing.T) {
	for _, name := range []string{"node", "deno", "bun"} {
		t.Run(name, func(t *testing.T) {
			checkAll(t, enginetest.Open(t, name),
				alone("modules", "require('timers').setTimeout(() => require('timers/promises').setTimeout(1, 'done').then(console.log), 1);", "done"))
		})
	}
}

// Each wait outlasts the patience of a replay.
func TestEveryWaitExtendsAReplay(t *testing.T) {
	t.Parallel()
	const done = "() => console.log('done')"
	for name, scripts := range map[string][]runners.Script{
		"node26": {
			{Source: "require('timers/promises').setTimeout(10500).then(" + done + ");"},
			{Source: "require('node:timers/promises').scheduler.wait(10500).then(" + done + ");"},
			{Source: "require('timers/promises').setInterval(10500, 0, { signal: AbortSignal.timeout(10600) }).next().then(" + done + ");"},
			{Source: "require('timers').setTimeout(" + done + ", 10500);"},
			{Source: "require('util').promisify(setTimeout)(10500).then(" + done + ");"},
			{Source: "import { setTimeout } from 'timers/promises'; setTimeout(10500).then(" + done + ");", Setup: program.Setup{Module: true}},
			{Source: "setTimeout(" + done + ", { valueOf: () => 10500 });", Waits: 11 * time.Second},
		},
		"chrome": {{Source: "AbortSignal.timeout(10500).onabort = " + done + ";"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner := enginetest.Open(t, name)
			var list []sample
			for _, script := range scripts {
				script.Alone, script.RealClock = true, true
				list = append(list, sample{script.Source, script, []string{"done"}})
			}
			checkAll(t, runner, list...)
		})
	}
}

// A fault of the engine can leave a rejection in a program that should have none.
func TestAStrayRejectionEndsNoOtherProgram(t *testing.T) {
	const chain = "const step = n => n < 6 ? setTimeout(step, 5, n + 1) : console.log('end'); step(0);"
	for _, name := range []string{"node", "bun", "deno"} {
		t.Run(name, func(t *testing.T) {
			for _, uses := range []program.Features{program.Timeouts, program.Patches} {
				stray := runners.Script{Source: "setTimeout(() => Promise.reject(1), 2);", Uses: uses}
				innocent := runners.Script{Source: chain, Uses: uses}
				traces, err := enginetest.Open(t, name).Run(t.Context(), []runners.Script{stray, innocent})
				if err != nil {
					t.Fatal(err)
				}
				enginetest.Expect(t, traces[1], program.Idle, "end")
			}
		})
	}
}
